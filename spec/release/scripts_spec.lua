-- What scripts rely on: the names in Lua, the command line, seeded arrays, and the examples.
local expect = require "spec.support.expect"
local releases = require "spec.release.releases"
local shell = require "spec.support.shell"

-- The others run on rusticl, which compiles them in a third of PoCL's time.
local NEEDS_SVM = { ["structs.lua"] = true }

releases.each(function(version, folder)
  describe("a script for " .. version, function()
    for name, what in pairs { lua = "its names in Lua", commands = "its commands and options",
      seeds = "the arrays that its seeds gave" } do
      it("finds " .. what, function()
        local path = ("%s/%s.txt"):format(folder, name)
        releases.keeps(path, require("spec.release.facts." .. name)(shell.read(path)))
      end)
    end

    for _, path in ipairs(releases.examples(version, ".lua")) do
      local name = path:match "[^/]*$"
      it("runs: " .. name, function()
        local output = releases.lines('cd "$SCRATCH" && timeout 300 lua5.4 "$OLDPWD"/' .. path,
          { SWITCHCL_RUNTIME = NEEDS_SVM[name] and "pocl" or "rusticl", SCRATCH = shell.folder() })
        expect.text(table.concat(output, "\n"), table.unpack(releases.printed_by(path)))
      end)
    end
  end)
end)
