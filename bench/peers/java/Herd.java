import com.zaxxer.hikari.HikariConfig;
import com.zaxxer.hikari.HikariDataSource;
import java.sql.SQLException;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentHashMap;

/** Shared by the Java drivers. Arguments: JDBC_URL N LEAD_MS WAIT_MS. */
final class Herd {
  interface Creator {
    void create(String cron) throws Exception;
  }

  private static final Map<String, Long> FIRES = new ConcurrentHashMap<>();

  final int n;
  final int threads = 50;
  final HikariDataSource pool;
  private final long leadMs;
  private final long waitMs;

  Herd(String[] args) throws Exception {
    Thread.currentThread().setUncaughtExceptionHandler((thread, error) -> {
      error.printStackTrace();
      System.exit(1);
    });
    n = Integer.parseInt(args[1]);
    leadMs = Long.parseLong(args[2]);
    waitMs = Long.parseLong(args[3]);
    var config = new HikariConfig();
    config.setJdbcUrl(args[0]);
    config.setMaximumPoolSize(threads + 3);
    pool = new HikariDataSource(config);
    // Open every connection now, so that the herd does not pay for it.
    for (int i = 0; i < 400 && pool.getHikariPoolMXBean().getTotalConnections() < threads + 3; i++) Thread.sleep(50);
  }

  static void fired(String id) {
    FIRES.putIfAbsent(id, System.currentTimeMillis());
  }

  void sql(String text) throws SQLException {
    try (var connection = pool.getConnection(); var statement = connection.createStatement()) {
      statement.execute(text);
    }
  }

  /** Creates the schedules, starts the scheduler, waits for the herd, reports and exits. */
  void measure(Class<?> library, Creator creator, Callable<?> start) throws Exception {
    long began = System.currentTimeMillis();
    long due = (began + leadMs + 999) / 1000 * 1000;
    var at = Instant.ofEpochMilli(due).atOffset(ZoneOffset.UTC);
    creator.create(at.getSecond() + " " + at.getMinute() + " " + at.getHour() + " * * ?");
    long createMs = System.currentTimeMillis() - began;
    sql("analyze"); // as autovacuum would have done on a long-lived database
    start.call();
    if (System.currentTimeMillis() > due - 1000) {
      System.err.println("creation did not finish ahead of the due second");
      System.exit(1);
    }
    while (FIRES.size() < n && System.currentTimeMillis() < due + waitMs) Thread.sleep(100);

    String jar = library.getProtectionDomain().getCodeSource().getLocation().getPath();
    System.out.printf("{\"version\":\"%s (Java %d)\",\"create_ms\":%d,\"lateness\":%s}%n",
        jar.replaceAll(".*-([0-9.]+)\\.jar$", "$1"), Runtime.version().feature(), createMs,
        FIRES.values().stream().map(time -> time - due).toList());
    System.exit(0);
  }
}
