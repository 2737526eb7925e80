import { testNarrowRights, testRealCli, testShellLimits } from "../support/real_cases.ts";

testRealCli("opencode");
testShellLimits("opencode");
testNarrowRights("opencode", "read");
