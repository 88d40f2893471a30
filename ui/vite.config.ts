import { readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import react from '@vitejs/plugin-react';
import { defineConfig, type Plugin } from 'vite';

/** Writes a gzipped twin of each script and style sheet, so that the server compresses nothing. */
const precompress: Plugin = {
  name: 'precompress',
  async writeBundle({ dir = '.' }, bundle) {
    for (const name of Object.keys(bundle).filter((file) => /\.(js|css)$/.test(file))) {
      await writeFile(join(dir, `${name}.gz`), gzipSync(await readFile(join(dir, name))));
    }
  },
};

export default defineConfig({
  // The server may be under a path prefix.
  base: './',
  plugins: [react(), precompress],
  build: {
    outDir: '../dist/ui',
    emptyOutDir: true,
    // The content security policy allows no data: URLs.
    assetsInlineLimit: 0,
    reportCompressedSize: false,
    chunkSizeWarningLimit: 800,
    license: { fileName: 'licenses.md' },
  },
  server: { proxy: { '/api': { target: 'http://127.0.0.1:8080', changeOrigin: false } } },
});
