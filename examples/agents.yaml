# yaml-language-server: $schema=../packaging/loops.schema.json
# Agents for the repository that holds this directory. The loops start paused: resume those that you want.
loops:
  - name: dependency-review
    paused: true
    cron: "0 7 * * mon"
    provider: claude
    cwd: ..
    prompt: |
      List the outdated dependencies of this repository.
      For each, say what upgrading would break. Change nothing.
    permissionMode: plan
    budget: 5usd/week

  - name: mend-tests
    paused: true
    cron: "0 3 * * *"
    when: "! make test"
    provider: codex
    cwd: ..
    prompt: The tests fail. Find the cause and fix it.
    worktree: required
    goal: The tests pass
    goalCheck: make test
    goalMaxTurns: 3
    budget: 2m-tokens/week

# Takes no webhook until it is given a secret.
routes:
  - name: bug-reports
    description: Starts an agent for each bug report, two at a time
    projectPath: ..
    provider: claude
    eventType: bug.reported
    maxActive: 2
