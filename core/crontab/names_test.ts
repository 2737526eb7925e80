import assert from "node:assert/strict";
import { nameOf } from "./names.ts";

Deno.test("a job is named for the program that does its work", () => {
  const names = {
    "/usr/bin/php7.4 -f /var/www/cloud/cron.php": "cron",
    "cd /app && php artisan schedule:run >> /dev/null 2>&1": "artisan-schedule-run",
    "nice -n 19 timeout 30m /opt/Backup.sh": "backup",
    "timeout 30 flock -n /tmp/x.lock python3 /opt/report.py": "report",
    "test -x /usr/sbin/anacron || ( cd / && run-parts --report /etc/cron.daily )": "run-parts-cron-daily",
    "curl -fsS https://user:hunter2hunter2@example.com/ping": "curl",
    ". ~/.profile; TOKEN=abc ~/bin/größe": "größe",
    "echo hello > /tmp/out": "echo",
    "> /var/log/app.log": "job",
  };
  assert.deepEqual(Object.fromEntries(Object.keys(names).map((line) => [line, nameOf(line)])), names);
});
