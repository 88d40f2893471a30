/** Parts report on themselves here, and the health routes read the sum. */

export interface HealthReport {
  healthy: boolean;
  /** Set when only a restart is likely to help. It fails liveness as well as readiness. */
  stuck?: boolean;
  message?: string;
  /** Something that an operator should put right, although the part works. */
  warning?: string;
  details?: Record<string, string | number | boolean | undefined>;
}

export interface HealthCheck {
  readonly name: string;
  health(): HealthReport | Promise<HealthReport>;
}
