import { testNarrowRights } from "../support/real_cases.ts";

testNarrowRights("claude", "Read");
