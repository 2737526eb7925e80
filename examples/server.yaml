# yaml-language-server: $schema=../packaging/loops.schema.json
# The upkeep of one small server. Each job runs in this file's directory.
source: server-upkeep

x-nightly: &nightly
  tz: Europe/Berlin
  label: nightly
  attempts: 3
  retryDelay: 5m

loops:
  - name: disk-space
    description: Fails once the root file system is 90% full
    every: 15m
    cmd: df -P / | awk 'NR == 2 { print $5; exit ($5 + 0 >= 90) }'
    keep: 200

  - name: config-backup
    <<: *nightly
    cron: "30 2 * * *"
    cmd: mkdir -p "$DESTINATION" && tar -czf "$DESTINATION/$(date +%F).tar.gz" --exclude "$DESTINATION" .
    env:
      DESTINATION: backups
    timeout: 2h

  - name: expire-backups
    <<: *nightly
    cron: "0 4 * * sun"
    when: test -d backups
    cmd: find backups -name '*.tar.gz' -mtime +30 -print -delete

  - name: note-boot
    cron: "@reboot"
    cmd: uname -a
