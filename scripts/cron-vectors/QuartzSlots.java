import java.text.ParseException;
import java.util.*;
import org.quartz.CronExpression;

/** For each line "AFTER COUNT EXPRESSION", prints Quartz's next slots in UTC as epoch seconds, or null if it refuses. */
public class QuartzSlots {
  public static void main(String[] args) {
    for (Scanner lines = new Scanner(System.in); lines.hasNextLine(); ) {
      String[] parts = lines.nextLine().split(" ", 3);
      try {
        CronExpression cron = new CronExpression(parts[2]);
        cron.setTimeZone(TimeZone.getTimeZone("UTC"));
        List<Long> slots = new ArrayList<>();
        Date slot = new Date(Long.parseLong(parts[0]) * 1000);
        while (slots.size() < Integer.parseInt(parts[1]) && (slot = cron.getNextValidTimeAfter(slot)) != null) {
          slots.add(slot.getTime() / 1000);
        }
        System.out.println(slots);
      } catch (ParseException refused) {
        System.out.println("null");
      }
    }
  }
}
