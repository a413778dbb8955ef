-- make test-octave-asan runs this before the other specs, which would pass without a sanitizer too.
local expect = require "spec.support.expect"
local octave = require "spec.octave.support"
local shell = require "spec.support.shell"

it("Octave has loaded a binding, a library and a worker that are instrumented", function()
  local paths = octave.run [[
    worker = readlink (sprintf ("/proc/%d/exe", switchcl_use ().worker));
    mapped = @(name) regexp (fileread ("/proc/self/maps"), ['/[^\n]*' name], "match", "once");
    printf ("%s\n", mapped ('__switchcl__\.oct'), mapped ('libswitchcl\.so\.0'), worker);
  ]]
  for _, path in ipairs { assert(paths:match "^(.-)\n(.-)\n(.-)\n$") } do
    expect.text(shell.run("nm -Du " .. shell.quote(path)), "__asan_report_", "__ubsan_handle_")
  end
end)
