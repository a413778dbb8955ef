-- A server through each way in: the command, C, Octave, the tuner, the manual and the example.
local cl = require "switchcl"
local expect = require "spec.support.expect"
local keep = require "spec.support.portable".keep
local octave = require "spec.octave.support"
local servers = require "spec.remote.servers"
local shell = require "spec.support.shell"

local function run(command, env)
  local output, status = shell.run("timeout 300 " .. command, servers.env(env))
  assert.equal(0, status, output)
  return output
end

describe("a server's device", function()
  local server
  before_each(function() server = keep(servers.start()) end)

  it("is listed beside the local ones, through the PoCL that can be a client", function()
    local listed = run("switchcl list --remote " .. server.address)
    assert.matches("\npocl +1 +cpu", listed)
    assert.matches("\npocl%-2@gpu%-box:" .. server.port .. " +1 +cpu", listed)
  end)

  it("runs a kernel from C", function()
    assert.equal(("pocl-2@%s has 1\nthe kernel gave 42\n"):format(server.address),
      run(shell.quote(shell.build .. "/spec/remote_device") .. " " .. server.address))
  end)

  it("computes from Octave, which survives the server", function()
    local output = octave.run([[
      device = switchcl_use ("", "remote", getenv ("ADDRESS"));
      listed = switchcl_runtimes ("remote", getenv ("ADDRESS"));
      assert ({listed.name, numel(listed.devices)}, {device.runtime, 1});
      A = gpuArray (single (magic (4)));
      assert (gather (A * A), single (magic (4) ^ 2));
      kill (str2double (getenv ("SERVER")), 9);
      try
        while (true) gather (A); endwhile
      catch failure
        printf ("%s %s\n", failure.identifier, failure.message);
      end]], servers.env { ADDRESS = server.address, SERVER = server.process })
    expect.text(output, "switchcl:crash", "pocl-2@" .. server.address, "lost the connection")
  end)

  it("is tuned for", function()
    local told = keep(servers.start { POCL_EXTRA_BUILD_FLAGS = "-DON_SERVER=0" })
    local device = keep(assert(told:open()))
    local options = { device = device, kernel = "k", params = { X = { 1, 2 } }, jobs = 1,
      source = "kernel void k(global int *o) { o[0] = X + ON_SERVER; }",
      args = { device:zeros(1, "i32") },
      launch = function() return { global = { 1 } } end, expect = { device:full(1, 2, "i32") } }
    assert.same({ X = 2 }, cl.tune(options).best.params)
  end)
end)

describe("the manual's samples in Lua", function()
  it("run", function()
    keep(servers.new(11000):start())
    local samples = {}
    for sample in shell.read "docs/remote.md":gmatch "```lua\n(.-)```" do
      samples[#samples + 1] = sample
    end
    expect.text(run("$SWITCHCL_LUA -e " .. shell.quote(table.concat(samples))), "@gpu-box:11000")
  end)
end)

describe("the example split_product", function()
  -- Kills the last server as soon as a block has come from it.
  local ASSASSIN = [[
    local show = print
    function print(line)
      show(line)
      if line:find(os.getenv "VICTIM" .. "$") then os.execute("kill -9 " .. os.getenv "SERVER") end
    end]]

  it("finishes on a local device and a server when another server dies", function()
    local survivor, victim, absent = keep(servers.start()), keep(servers.start()), servers.new()
    local output = run(("$SWITCHCL_LUA -e %s examples/split_product.lua pocl %s %s %s")
      :format(shell.quote(ASSASSIN), survivor.address, absent.address, victim.address),
      { SWITCHCL_RUNTIME = "pocl", VICTIM = victim.port, SERVER = victim.process })
    expect.text(output, "came from pocl\n", "came from pocl-2@" .. survivor.address,
      "cannot open " .. absent.address, victim.address .. " drops out", "product is right")
    assert.is_nil(output:find "cannot be used for remote", "the system's PoCL is blamed")
    assert.equal(16, select(2, output:gsub("came from", "")))
  end)
end)
