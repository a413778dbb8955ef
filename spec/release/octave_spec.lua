local expect = require "spec.support.expect"
local octave = require "spec.octave.support"
local releases = require "spec.release.releases"
local shell = require "spec.support.shell"

local LIST = [[
for name = strsplit (strtrim (fileread ("%s")), "\n")
  [class_folder, method] = fileparts (name{1});
  if (isempty (class_folder))
    found = any (exist (method) == [2, 3]);
  else
    found = ismethod (class_folder(2:end), method);
  endif
  if (found) disp (name{1}); endif
endfor]]

releases.each(function(version, folder)
  describe("an Octave script for " .. version, function()
    it("finds its functions and methods", function()
      local path = folder .. "/octave.txt"
      releases.keeps(path, releases.lines("timeout 300 " .. octave.command(LIST:format(path))))
    end)

    for _, path in ipairs(releases.examples(version, ".m")) do
      it("runs: " .. path:match "[^/]*$", function()
        -- The later ones are too large for Oclgrind.
        local env = { SWITCHCL_RUNTIME = version ~= "0.1.0" and "pocl" or nil }
        expect.text(octave.run(shell.read(path), env), table.unpack(releases.printed_by(path)))
      end)
    end
  end)
end)
