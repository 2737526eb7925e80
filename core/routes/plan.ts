import type { Cap } from "./caps.ts";
import { Fields } from "./event.ts";
import type { Request } from "./item.ts";
import { type Locate, type Project, projectOf } from "./project.ts";
import { parseRule, ROLES, type Settings } from "./settings.ts";

export const DEFAULT_PROVIDER = "codewith";
const DEFAULT_PER_CODEWITH_PROFILE = 2;

/** A cap of one item. */
export interface ItemCap extends Cap {
  /** What is full, in words. */
  subject: string;
  /** For a pool, the settings that each key stands for. */
  choices?: Map<string, Partial<Settings>>;
}

/** Where and under which limits an event would run. */
export interface Plan {
  request: Request;
  fields: Fields;
  /** The route's, with the provider rule applied. */
  settings: Settings;
  templateId: string;
  rule?: string;
  project: Project;
  scope: string;
  group?: string;
  caps: ItemCap[];
}

/** An event can lower a limit that the route has, and nothing else. */
function tightened(limit: number | undefined, fields: Fields, name: string): number | undefined {
  if (limit === undefined) return undefined;
  const asked = fields.texts(name).map(Number).filter((value) => Number.isInteger(value) && value >= 1);
  return asked.reduce((lowest, value) => Math.min(lowest, value), limit);
}

function withRule(settings: Settings, fields: Fields): { settings: Settings; rule?: string } {
  for (const rule of settings.providerRule ?? []) {
    const { field, value, provider, profiles } = parseRule(rule);
    if (!fields.all(field).flat().some((found) => typeof found !== "object" && isSame(String(found), value))) continue;
    const ruled: Settings = { ...settings, provider };
    // Profiles and models belong to one provider, so they do not follow an event to another.
    const isOther = provider !== (settings.provider ?? DEFAULT_PROVIDER);
    if (isOther) {
      ruled.model =
        ruled.variant =
        ruled.agent =
        ruled.accountTool =
          undefined;
    }
    if (isOther || profiles) {
      ruled.authProfile =
        ruled.authProfilePool =
        ruled.account =
        ruled.accountPool =
          undefined;
      for (const role of ROLES) ruled[`${role}AuthProfile`] = ruled[`${role}Account`] = undefined;
    }
    if (profiles) ruled[provider === "codewith" ? "authProfilePool" : "accountPool"] = profiles;
    return { settings: ruled, rule };
  }
  return { settings };
}

const isSame = (a: string, b: string) => a.trim().toLowerCase() === b.toLowerCase();

function profileCaps(settings: Settings, fields: Fields, kind: "AuthProfile" | "Account"): ItemCap[] {
  const { provider = DEFAULT_PROVIDER, authProfilePool = [] } = settings;
  const plain = kind === "Account" ? "account" : "authProfile";
  const pool = settings[`${plain}Pool`] ?? [];
  const byDefault = provider === "codewith" && authProfilePool.length > 1 ? DEFAULT_PER_CODEWITH_PROFILE : undefined;
  const limit = tightened((settings.maxPerProfile ?? byDefault) || undefined, fields, "max_per_profile");
  const keyOf = (profile: string) => `${plain} ${provider} ${profile}`;
  const fixed = [pool.length > 0 ? undefined : settings[plain], ...ROLES.map((role) => settings[`${role}${kind}`])];
  const caps: ItemCap[] = [...new Set(fixed)].filter((profile) => profile !== undefined)
    .map((profile) => ({ keys: [keyOf(profile)], limit, subject: `profile ${profile}` }));
  if (pool.length === 0 || limit === undefined) return caps;
  // A capped run keeps to one profile of the pool, so that the counts hold for each of its steps.
  const choices = new Map(pool.map((profile) => [keyOf(profile), { [plain]: profile, [`${plain}Pool`]: undefined }]));
  return [...caps, { keys: [...choices.keys()], limit, subject: `each of the profiles ${pool.join(", ")}`, choices }];
}

/** Applies a route to an event. */
export async function planOf(request: Request, locate?: Locate): Promise<Plan> {
  const fields = new Fields(request.event);
  const { settings, rule } = withRule(request.settings, fields);
  const isTask = settings.kind === "todos-task";
  const project = await projectOf(settings, fields, locate);
  const scope = settings.maxActiveScope ?? request.routeName ?? (isTask ? "todos-task" : "generic-event");
  const group = settings.projectGroup ?? fields.text("project_group")?.slice(0, 200).toWellFormed();
  const cap = (subject: string, limit: number | undefined, field: string): ItemCap => ({
    keys: [subject],
    limit: tightened(limit, fields, field),
    subject,
  });
  const caps = [
    cap(`route ${scope}`, settings.maxActive, "max_active"),
    cap(`project ${project.key}`, settings.maxActivePerProject, "max_active_per_project"),
    ...group ? [cap(`group ${group}`, settings.maxActivePerProjectGroup, "max_active_per_project_group")] : [],
    ...profileCaps(settings, fields, "AuthProfile"),
    ...profileCaps(settings, fields, "Account"),
  ];
  const templateId = settings.template ?? (isTask ? "todos-task-worker-verifier" : "event-worker-verifier");
  return { request, fields, settings, templateId, rule, project, scope, group, caps };
}
