local cl = require "switchcl"
local core = require "switchcl.core"
local shell = require "spec.support.shell"

describe("the annotations", function()
  it("declare just those methods of a device that are also functions of the module", function()
    local declared, shared = {}, {}
    for name in shell.read "lua/meta/default.lua":gmatch "@field (%S+)" do declared[name] = true end
    for name in pairs(core.device.methods) do shared[name] = cl[name] and true end
    assert.same(shared, declared)
  end)
end)
