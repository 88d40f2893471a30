import { describe, expect, it } from 'vitest';
import { VERSION } from '../../src/common/version.js';
import { testApp } from '../support/app.js';
import { commandLineOf, downbeat } from '../support/command-line.js';

describe('the command line', () => {
  it('takes --url and --json before the command too, and the later --url wins', async () => {
    const { url } = await testApp();
    for (const words of [
      ['--url', url, '--json', 'schedule', 'list'],
      ['--json', `--url=${url}`, 'cleanup', 'hold'],
      ['--url', 'not a url', 'schedule', 'list', '--url', url, '--json'],
    ]) {
      expect(await commandLineOf('not a url')(...words), words.join(' ')).toEqual({
        code: 0,
        stdout: '[]\n',
        stderr: '',
      });
    }
  });

  it('names the option at fault, and does not take an empty id for none', async () => {
    const run = commandLineOf((await testApp()).url);
    expect((await run('cleanup', 'audit', '--limit', 'many')).stderr).toContain('--limit: must be a whole number');
    expect(await run('cleanup', 'audit', '')).toMatchObject({ code: 2, stdout: '' });
  });

  it.each([
    ['', 'Usage: downbeat'],
    ['--url', 'Usage: downbeat'],
    ['shedule list', 'Did you mean schedule?'],
    ['--nope', 'unknown option'],
    ['schedule', 'Usage: downbeat schedule'],
    ['schedule create a --cron b --workflow c --version 2', "unknown option '--version'"],
    ['--url db cron @daily', "unknown option '--url'"],
    ['serve --nope', 'unknown option'],
    ['serve --demo --database a.db', 'cannot be used with'],
    ['serve --port eighty', '--port'],
    ['serve --set nothing', 'KEY=VALUE'],
    ['db', 'Usage: downbeat db'],
    ['db backup', 'missing required argument'],
  ])('exits with 2 for "downbeat %s"', async (words, said) => {
    const result = await commandLineOf('not a url')(...words.split(' ').filter(Boolean));
    expect(result).toEqual({ code: 2, stdout: '', stderr: expect.stringContaining(said) });
  });

  it.each([
    ['--version', VERSION],
    ['--help', 'Exit codes'],
    ['help cleanup', 'audit'],
  ])('exits with 0 for "downbeat %s"', async (words, said) => {
    expect(await downbeat(words.split(' '))).toEqual({ code: 0, stdout: expect.stringContaining(said), stderr: '' });
  });
});
