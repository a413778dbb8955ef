local expect = require "spec.support.expect"
local octave = require "spec.octave.support"
local shell = require "spec.support.shell"
local support = require "spec.profile.support"

describe("switchcl_profile", function()
  it("reports each operation with the script's line, and saves a trace", function()
    local path = shell.folder() .. "/trace.json"
    -- The script has one line before these.
    local output = octave.run(([[
      function [total, two] = work (A, times)
        for i = 1:times, B = A * A; endfor
        total = gather (sum (B(:)));
        cellfun (@(x) x + x, {A, B}, "UniformOutput", false);
        var (A);
        two = 2;
      endfunction
      function show (report, kind)
        rows = report.rows;
        rows = rows(strcmp ({rows.kind}, kind));
        for row = rows
          [~, file] = fileparts (row.file);
          printf ("%%s:%%d %%s x%%d\n", file, row.line, row.name, row.calls);
        endfor
      endfunction

      A = gpuArray.ones (4, "single");
      [report, total, two] = switchcl_profile (@work, A, 3);
      assert ([total, two], single ([64, 2]));
      assert ([report.totals.downloaded, report.totals.untimed], [4, 0]);
      show (report, "operation");
      disp (report)
      report.save (%q);

      [outer, inner] = switchcl_profile (@switchcl_profile, @sum, A);
      assert ({outer.rows(1).name, inner.rows(1).name}, {"sum", "sum"});
      try
        switchcl_profile (@() error ("my:own", "%%g", gather (A(1))));
      catch problem
        disp (problem.identifier);
      end_try_catch
      assert (isempty (switchcl_profile (@() 1).rows));
      assert (switchcl_profile (@() zeros (2, "single", "gpuArray")).rows(1).name, "zeros");
      raises ("argument", @() switchcl_profile (1), "function handle");
      raises ("argument", @() report.save ("/nowhere/trace.json"), "cannot save");
      raises ("argument", @() report.other, "rows and totals");
    ]]):format(path))
    expect.text(output, "script:3 mtimes x3\n", "script:4 sum x1\n", "script:4 gather x1\n",
      "script:5 plus x2\n", "script:6 var x1\n", "576 B    kernel gemm\n", "\nmy:own\n")
    assert.equal(3, #support.where(support.slices(path),
      { cat = "kernel", operation = "mtimes", line = 3, bytes = 192 }))
  end)
end)
