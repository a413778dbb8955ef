-- A server that is absent, dies, hangs or refuses work. Nothing here may hang, or give old bytes.
local effort = require "spec.support.effort"
local expect = require "spec.support.expect"
local faults = require "spec.support.faults"
local profiles = require "spec.support.profiles"
local keep = require "spec.support.portable".keep
local servers = require "spec.remote.servers"
local shell = require "spec.support.shell"

local LOST = "lost the connection to its server"

local function refusal(kind, server, options, ...)
  local device, message, found = server:open(options)
  assert.same({ nil, kind }, { device, found }, message)
  expect.text(message, "cannot open " .. server.address, ...)
end

local function connected(options, ...)
  local server = keep(servers.start(...))
  return server, keep(assert(server:open(options)))
end

describe("opening a device", function()
  it("fails where nothing listens", function()
    refusal("runtime", servers.new(), {}, "cannot reach its server (Connection refused)")
  end)

  it("fails for a name that no host has", function()
    local server = servers.new()
    server.address = "nobody.test:11000"
    refusal("runtime", server, {}, "cannot find its server's address")
  end)

  it("ends at its deadline if the server does not answer", function()
    local server = keep(servers.start())
    server:freeze()
    refusal("timeout", server, { timeout = 1 }, "deadline of 1 s")
  end)
end)

describe("a server that dies", function()
  it("fails the next read, which would have had another array's bytes", function()
    local server, device = connected()
    local five, nine = device:array { 5 }, device:array { 9 }
    assert.same({ 9 }, nine:to_table())
    server:close()
    expect.error("crash", function() return five:to_table() end, server.address, LOST)
    expect.error("lost", function() return nine:to_table() end)
  end)

  it("fails the wait for a kernel that it was running", function()
    local server, device = connected()
    local spin = faults.kernel(device, "spin", "while (((volatile global int *)o)[0] == 0) {}")
    local array = device:zeros({ 64 }, "i32")
    local event = spin({ global = 64, event = true }, array)
    assert.is_false(event.done)
    faults.host.signal(server.process, faults.host.SIGKILL, 0.3)
    expect.error("crash", function() event:wait() end, LOST, "'spin'")
    faults.host.join()
  end)

  it("never gives a wrong value, whenever it dies", function()
    for round = 1, effort(5, 100) do
      local server, device = connected()
      local add, array = faults.kernel(device, "add"), device:zeros({ 64 }, "i32")
      faults.run(device, add)
      faults.host.signal(server.process, faults.host.SIGKILL, round * 0.0137 % 0.05)
      expect.error("crash", function()
        for launches = 1, math.huge do
          add(faults.RANGE, array)
          assert.equal(launches, array:to_table()[64])
        end
      end, LOST)
      faults.host.join()
      device:close()
    end
  end)

  it("is reported if a kernel kills it", function()
    local _, device = connected()
    local wild = faults.kernel(device, "wild", "o[(1L << 40) + get_global_id(0)] = 1;")
    expect.error("crash", function() faults.run(device, wild) end, LOST, "'wild'")
  end)

  it("is used again once it is back, with the programs that it had", function()
    local server, device = connected()
    local add = faults.kernel(device, "add")
    assert.equal(1, faults.run(device, add))
    server:close()
    expect.error("crash", function() faults.run(device, add) end, LOST)
    expect.error("runtime", function() faults.run(device, add) end, "Connection refused")
    server:start()
    assert.equal(1, faults.run(device, add))
    local unique = ("o[get_global_id(0)] = 7; /* %s */"):format(shell.folder())
    assert.equal(7, faults.run(device, faults.kernel(device, "later", unique)))
  end)

  -- Only 7.1 ends such a wait, and unmended it ends it with success.
  if servers.VERSION == "7.1" then
    it("fails a read in a program that has loaded the client itself", function()
      local server = keep(servers.start())
      local output = faults.script([[
        local device = assert(cl.open { runtime = os.getenv "CLIENT", isolate = false })
        local five = device:array { 5 }
        device:array { 9 }:to_table()
        faults.kill(tonumber(os.getenv "SERVER"))
        print(pcall(five.to_table, five))]],
        { CLIENT = servers.CLIENT, SERVER = server.process, POCL_DEVICES = "remote",
          POCL_REMOTE0_PARAMETERS = server.address .. "/0" })
      expect.text(output, "false", LOST)
    end)
  end
end)

describe("a server that stops answering", function()
  it("fails a read at its deadline", function()
    local server, device = connected { timeout = 2 }
    local five = device:array { 5 }
    device:finish()
    server:freeze()
    expect.error("timeout", function() return five:to_table() end, server.address, "deadline")
  end)

  it("is given up with no deadline if its cable is pulled", function()
    local _, device = connected { timeout = math.huge }
    local five = device:array { 5 }
    device:finish()
    finally(function() shell.run "ip -n far address add 192.0.2.2/24 dev cable" end)
    assert.same({ "", 0 }, { shell.run "ip -n far address del 192.0.2.2/24 dev cable" })
    expect.error("crash", function() return five:to_table() end, LOST)
  end)
end)

describe("a command that fails on the server", function()
  local function with_driver(overrides)
    local launcher = ("%s/bin/switchcl run --isolate --runtime %s/spec/libprofiled.so --")
      :format(shell.quote(servers.BUILD), shell.quote(servers.BUILD))
    overrides.host = "pocl" -- pocld cannot make a queue on Oclgrind
    local env = profiles.env("mali", overrides)
    env.POCL_DEVICES = "pthread"
    return select(2, connected(nil, env, launcher))
  end

  it("is an error if the driver refuses it", function()
    local device = with_driver { max_global_size = 32 }
    expect.error("crash", function() faults.run(device, faults.kernel(device, "add")) end,
      "had a command fail on its server (CL_", "'add'")
  end)

  it("is an error if only its event fails", function()
    local device = with_driver { drop = "dropped" }
    assert.equal(1, faults.run(device, faults.kernel(device, "add")))
    expect.error("crash", function() faults.run(device, faults.kernel(device, "dropped")) end,
      "had a command fail on its server (CL_", "'dropped'")
  end)
end)
