/** A level that a feature offers to /metrics. It is read at each scrape. */

export interface Gauge {
  /** In full, such as `downbeat_oldest_overdue_slot_seconds`. */
  name: string;
  help: string;
  /** With a label, `read` answers a number for each of a small, fixed set of its values. */
  label?: string;
  /** With these, `read` answers a list of series, whose length it must bound. */
  labels?: readonly string[];
  /** Undefined leaves the gauge out of this scrape. */
  read(): GaugeReading | Promise<GaugeReading>;
}

export type GaugeReading = number | Record<string, number> | Series[] | undefined;

export interface Series {
  labels: Record<string, string>;
  value: number;
}
