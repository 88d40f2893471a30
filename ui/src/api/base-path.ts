/** The prefix under which the server is reached, such as `/downbeat`. Empty when there is none. */

export const basePath = document.querySelector<HTMLMetaElement>('meta[name=base-path]')?.content ?? '';

// The server also answers without the prefix, where the router would match nothing.
const { pathname, search, hash } = window.location;
if (!`${pathname}/`.startsWith(`${basePath}/`))
  window.history.replaceState(null, '', basePath + pathname + search + hash);
