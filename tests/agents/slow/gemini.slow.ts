import { testNarrowRights, testRealCli, testShellLimits } from "../support/real_cases.ts";

testRealCli("gemini");
testShellLimits("gemini");
testNarrowRights("gemini", "read_file");
