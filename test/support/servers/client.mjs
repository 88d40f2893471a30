/** A small JSON client for a running server. */

/** `call` answers `{status, body, headers}`; the verbs answer the body, and throw unless the status is 2xx. */
export function jsonClient(url, defaultHeaders = {}, { parse, stringify } = JSON) {
  const call = async (method, path, body, headers = {}) => {
    const reply = await fetch(url + path, {
      method,
      headers: { ...(body === undefined ? {} : { 'content-type': 'application/json' }), ...defaultHeaders, ...headers },
      body: body === undefined || typeof body === 'string' ? body : stringify(body),
    });
    const text = await reply.text();
    const isJson = text !== '' && reply.headers.get('content-type')?.includes('json');
    return { status: reply.status, body: isJson ? parse(text) : text, headers: reply.headers };
  };
  const verb = (method) => async (path, body) => {
    const reply = await call(method, path, body);
    if (reply.status >= 300) throw new Error(`${method} ${path}: ${reply.status} ${stringify(reply.body)}`);
    return reply.body;
  };
  return { url, call, get: verb('GET'), post: verb('POST'), put: verb('PUT'), delete: verb('DELETE') };
}
