/** Finds the runs of one workflow name, in any script and with any punctuation, on every index. */

import { type Filter, type Hit, isQuotable, isSearchable, type Search, unlessUnsupported } from './search.js';

export interface NameSearch {
  workflowName: string;
  /** Further conditions. */
  clauses?: readonly string[];
  firstPageSize: number;
  /** How many hits may be read where no filter finds the name. */
  mostScanned: number;
}

/** The filters that may find the name. SQL indexes read the first, and Elasticsearch and OpenSearch the second. */
function filtersFor({ workflowName, clauses = [] }: NameSearch): Filter[] {
  const inQuery = { clauses: [...clauses, `workflowType="${workflowName}"`] };
  if (isSearchable(workflowName)) return [inQuery];
  const inFreeText = { clauses, freeText: `workflowType:"${workflowName.replace(/["\\]/g, '\\$&')}"` };
  return isQuotable(workflowName) ? [inQuery, inFreeText] : [inFreeText];
}

/**
 * Pages of the name's hits, latest start first. A filter is used only once it has shown a run of that name. If none
 * does, and the name is one that an index may misread, the hits of all names are read and compared here.
 */
export async function* runsNamed(search: Search, wanted: NameSearch): AsyncIterable<Hit[]> {
  const { workflowName, clauses = [], firstPageSize, mostScanned } = wanted;
  const named = (hits: readonly Hit[]): Hit[] => hits.filter((hit) => hit.workflowType === workflowName);
  const isPlain = isSearchable(workflowName);
  for (const filter of filtersFor(wanted)) {
    let works = isPlain;
    try {
      for await (const hits of search.newestFirst(filter, firstPageSize)) {
        works ||= named(hits).length > 0;
        if (!works) break;
        yield named(hits);
      }
    } catch (error) {
      if (works) throw error;
      unlessUnsupported(error);
    }
    if (works) return;
  }
  let scanned = 0;
  for await (const hits of search.newestFirst({ clauses }, firstPageSize)) {
    yield named(hits);
    scanned += hits.length;
    if (scanned >= mostScanned) return;
  }
}
