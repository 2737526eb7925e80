import { LEGACY_BINS } from "../adapters/legacy/bins.ts";
import manifest from "../package.json" with { type: "json" };
import { TARGETS } from "./targets.ts";

const HOMEPAGE = manifest.repository.url.replace(/^git\+|\.git$/g, "");

function checksumOf(checksums: string, file: string): string {
  const lines = [...checksums.matchAll(/^\s*([\da-f]{64})\s+\*?(\S+)\s*$/gim)];
  const [checksum, ...others] = lines.filter(([, , name]) => name === file).map(([, sum]) => sum!.toLowerCase());
  if (checksum && others.length === 0) return checksum;
  throw new Error(`Cannot write the formula: the checksums must list ${file} once`);
}

function downloads(checksums: string, system: string): string {
  return Object.entries(TARGETS).filter(([, platform]) => platform.system === system).map(([target, { processor }]) => `
    on_${processor} do
      url "${HOMEPAGE}/releases/download/v${manifest.version}/loops-${target}"
      sha256 "${checksumOf(checksums, `loops-${target}`)}"
    end`).join("");
}

/** The Homebrew formula of this version, from the text of its `SHA256SUMS`. */
export function formula(checksums: string): string {
  return `class Loops < Formula
  desc "${manifest.description.replace(/^A d/, "D")}"
  homepage "${HOMEPAGE}"
  version "${manifest.version}"
  license "${manifest.license}"

  on_macos do${downloads(checksums, "macos")}
  end

  on_linux do${downloads(checksums, "linux")}
  end

  def install
    bin.install Dir["loops-*"].first => "loops"
    %w[${Object.keys(LEGACY_BINS).join(" ")}].each do |name|
      bin.install_symlink "loops" => name
    end
  end

  test do
    ENV["LOOPS_DATA_DIR"] = testpath/"data"
    system bin/"loops", "create", "command", "hello", "--every", "1h", "--cmd", "echo hello from loops"
    assert_match "hello from loops", shell_output("#{bin}/loops run-now hello")
  end
end`;
}

if (import.meta.main) {
  const [path] = Deno.args;
  if (path === undefined) throw new Error("Cannot write the formula: name the release's SHA256SUMS file");
  console.log(formula(await Deno.readTextFile(path)));
}
