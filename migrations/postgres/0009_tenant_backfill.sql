-- Gives each row its assigned tenant, or else that of the row that it refers to.

DO $$
DECLARE
  item record;
  changed bigint;
  again boolean := true;
BEGIN
  FOR item IN SELECT DISTINCT table_name FROM tenant_row_assignments LOOP
    EXECUTE format(
      'UPDATE %I target SET tenant_id = assigned.tenant_id FROM tenant_row_assignments assigned
       WHERE assigned.table_name = $1 AND assigned.row_id = target.id AND target.tenant_id IS NULL',
      item.table_name
    ) USING item.table_name;
  END LOOP;

  WHILE again LOOP
    again := false;
    FOR item IN
      SELECT conrelid::regclass AS child, confrelid::regclass AS parent, source.attname AS source, target.attname AS target
      FROM pg_constraint
      JOIN pg_class ON pg_class.oid = conrelid AND relowner = 'open_loops_owner'::regrole
      JOIN pg_attribute tenant ON tenant.attrelid = conrelid AND tenant.attname = 'tenant_id' AND NOT tenant.attnotnull
      JOIN pg_attribute source ON source.attrelid = conrelid AND ARRAY[source.attnum] = conkey
      JOIN pg_attribute target ON target.attrelid = confrelid AND ARRAY[target.attnum] = confkey
    LOOP
      EXECUTE format(
        'UPDATE %s child SET tenant_id = parent.tenant_id FROM %s parent
         WHERE child.%I = parent.%I AND child.tenant_id IS NULL AND parent.tenant_id IS NOT NULL',
        item.child, item.parent, item.source, item.target
      );
      GET DIAGNOSTICS changed = ROW_COUNT;
      again := again OR changed > 0;
    END LOOP;
  END LOOP;
END $$;
