/** Checks a server's whole archive against its audit, and answers how many workflows it holds. */
export async function verifiedCopies(client) {
  let workflows = 0;
  for (let after = 0; after !== undefined; ) {
    const check = await client.get(`/api/retention/archive-check?after=${after}`);
    if (check.problems.length > 0) throw new Error(`The archive is wrong: ${check.problems[0].message}`);
    [workflows, after] = [workflows + check.workflows, check.next];
  }
  return workflows;
}
