# yaml-language-server: $schema=../packaging/loops.schema.json
# A workflow that hands a value from step to step and waits for a person, and the loop that starts it.
workflows:
  - name: release
    steps:
      - id: version
        target:
          type: command
          shell: true
          command: echo "tag=$(date +%Y.%m.%d)" >> "$LOOPS_OUTPUT"
      - id: confirm
        dependsOn: [version]
        target: { type: approval, message: Publish this week's release? }
      - id: publish
        dependsOn: [confirm]
        target:
          type: command
          command: echo
          args: ["Published ${{ steps.version.outputs.tag }} to ${{ input.channel }}"]

loops:
  - name: weekly-release
    cron: "0 10 * * tue"
    tz: America/New_York
    workflow: release
    input:
      channel: stable
