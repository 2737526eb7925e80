import type { AlertQueries, Delivery } from "../../../core/alerts/delivery.ts";
import { type BodyRow, Conditions, type Reader } from "../reader.ts";

/** Hops from one route to the next along the index, so its cost does not grow with the backlog. */
const ROUTES = `
  WITH RECURSIVE routes_due(name) AS (
    SELECT min(route) FROM alert_deliveries WHERE due_at IS NOT NULL
    UNION ALL
    SELECT (SELECT min(route) FROM alert_deliveries WHERE due_at IS NOT NULL AND route > name)
    FROM routes_due WHERE name IS NOT NULL
  )
  SELECT name AS route, (SELECT min(due_at) FROM alert_deliveries WHERE due_at IS NOT NULL AND route = name) AS "dueAt"
  FROM routes_due WHERE name IS NOT NULL`;

/** The SQL behind `store.alerts`. */
export function alertQueries(reader: Reader): AlertQueries {
  const { driver } = reader;
  return {
    routes: () => driver.query(ROUTES, []),
    async due(route, now, limit) {
      const sql =
        "SELECT id, version, body FROM alert_deliveries WHERE route = ?1 AND due_at <= ?2 ORDER BY due_at LIMIT ?3";
      const deliveries: Delivery[] = [];
      for (const row of await driver.query<BodyRow>(sql, [route, now, limit])) {
        const delivery = reader.parse("deliveries", row);
        // A damaged row can never be sent, and would stay due for ever.
        if (delivery) deliveries.push(delivery);
        else await driver.query("DELETE FROM alert_deliveries WHERE id = ?1", [row.id]);
      }
      return deliveries;
    },
    line: (line, limit) =>
      reader.select("deliveries", "WHERE status = 'pending' AND line = ?1 ORDER BY id LIMIT ?2", [line, limit]),
    list({ status, loopId }, page) {
      const conditions = new Conditions().compare("status =", status).compare("loop_id =", loopId);
      return reader.select(
        "deliveries",
        `${conditions.where} ORDER BY id DESC ${conditions.page(page)}`,
        conditions.params,
      );
    },
    async forget(status, keep) {
      await driver.query(
        `DELETE FROM alert_deliveries WHERE status = ?1
         AND id <= (SELECT id FROM alert_deliveries WHERE status = ?1 ORDER BY id DESC LIMIT 1 OFFSET ?2)`,
        [status, keep],
      );
    },
  };
}
