/** A `preValidation` hook for routes that delete. Elsewhere an empty value counts as absent, which would ignore `?dryRun`. */

export async function bareFlagsAreTrue({ url, query }: { url: string; query: object }): Promise<void> {
  const bare = [...new URLSearchParams(url.split('?')[1])].filter(([key, value]) => key && !value);
  Object.assign(query, Object.fromEntries(bare.map(([key]) => [key, true])));
}
