import assert from "node:assert/strict";
import { parenthesize } from "./eager.ts";

Deno.test("called functions get parentheses where the language allows, and keep their meaning", () => {
  const declared = "function f(a){function g(){return 1}return[a].map(x=>x+g())[0]}";
  const code = `var r=f(1);${declared}var o={m(){return 3},e:function(){return 4}};return[r,o.m(),o.e(),f.name]`;
  const called = [declared, "function g(){return 1}", "x=>x+g()", "m(){return 3}", "function(){return 4}"];
  const ranges = called.map((text) => ({
    startOffset: code.indexOf(text),
    endOffset: code.indexOf(text) + text.length,
  }));
  const rewritten = parenthesize(code, ranges);
  assert.equal(
    rewritten,
    "var f=(function f(a){function g(){return 1}return[a].map((x=>x+g()))[0]});var r=f(1);" +
      "var o={m(){return 3},e:(function(){return 4})};return[r,o.m(),o.e(),f.name]",
  );
  assert.deepEqual(new Function(rewritten)(), new Function(code)());
});
