-- A server that works, in another network namespace.
local cl = require "switchcl"
local effort = require "spec.support.effort"
local expect = require "spec.support.expect"
local faults = require "spec.support.faults"
local keep = require "spec.support.portable".keep
local servers = require "spec.remote.servers"
local shell = require "spec.support.shell"

local function network_of(id) return (shell.run(("readlink /proc/%d/ns/net"):format(id))) end

describe("a remote device", function()
  local server, device

  setup(function()
    server = servers.start()
    device = assert(server:open())
  end)

  teardown(function()
    device:close()
    server:close()
  end)

  it("is isolated, has a deadline, and is named after its server", function()
    assert.not_equal(network_of(device.worker), network_of(server.process))
    assert.same({ true, 60, "pocl@" .. server.address, {} },
      { device.isolated, device.timeout, device.runtime, device.env })
    expect.text(device.version, "pocl-remote")
  end)

  it("multiplies matrices as the host does", function()
    local m, n, k = 67, 45, 131
    local a, b, c = {}, {}, {}
    for i = 1, k do
      b[i] = {}
      for j = 1, n do b[i][j] = (3 * i + 5 * j) % 11 - 5 end
    end
    for i = 1, m do
      a[i], c[i] = {}, {}
      for p = 1, k do a[i][p] = (7 * i + p * p) % 13 - 6 end
      for j = 1, n do
        c[i][j] = 0
        for p = 1, k do c[i][j] = c[i][j] + a[i][p] * b[p][j] end
      end
    end
    assert.same(c, cl.gemm(device:array(a, "f32"), device:array(b, "f32")):to_table())
  end)

  it("runs a kernel, and passes its array to a local device and back", function()
    local here = keep(assert(cl.open "oclgrind"))
    local array = here:full({ 64 }, 4, "i32"):to(device)
    faults.kernel(device, "add")(faults.RANGE, array)
    assert.equal(5 * 64, array:to(here):sum())
  end)

  it("gives a kernel the views that would be sub-buffers on a local device", function()
    local rows = device:full({ 3, 16384 }, 2, "i32")
    local add = assert(device:build "kernel void k(global int *y, global int *x) { *y += *x; }")
      :kernel "k"
    rows:set(3, 1, 40)
    add({ global = 1 }, rows[2], rows[3])
    add({ global = 1 }, rows[3], rows[2])
    assert.same({ 2, 42, 82 }, { rows:get(1, 1), rows:get(2, 1), rows:get(3, 1) })
  end)

  it("is profiled by one clock", function()
    local add, array = faults.kernel(device, "add"), device:zeros({ 64 }, "i32")
    local began = os.time()
    local report = cl.profile(function()
      add(faults.RANGE, array)
      return array:copy():to_table()
    end)
    assert.is_true(report.totals.device_seconds > 0)
    assert.is_true(report.totals.seconds < os.time() - began + 60, tostring(report))
  end)

  it("reports a build that fails, and keeps its arrays", function()
    local five = device:array { 5 }
    local program, message, kind = device:build "kernel void k(global int *x) { *x = unknown; }"
    assert.same({ nil, "build" }, { program, kind })
    expect.text(message, "unknown")
    assert.same({ 5 }, five:to_table())
  end)

  it("says that it cannot link", function()
    local _, message, kind = device:compile "int f(void) { return 1; }"
    assert.equal("unsupported", kind)
    expect.text(message, "has no linker")
  end)

  it("moves more bytes than one transfer holds", function()
    local pieces = {}
    for i = 1, 15000 do pieces[i] = ("%7d,"):format(i):rep(125) end
    local bytes = table.concat(pieces)
    assert.is_true(device:from_bytes(bytes, { #bytes }, "u8"):to_bytes() == bytes)
  end)
end)

-- Unmended, it writes to the stack of a thread that has made or freed something on the server.
describe("the client", function()
  it("does no harm if a reply comes before its writer has gone on", function()
    local late = { LD_PRELOAD = shell.build .. "/spec/liblate_writer.so" }
    local device = keep(assert(keep(servers.start()):open { env = late }))
    for i = 1, effort(50, 2000) do assert.same({ i }, keep(device:array { i }):to_table()) end
  end)
end)

describe("a server", function()
  it("shows each of its devices", function()
    local server = keep(servers.start { POCL_DEVICES = "cpu cpu-minimal" })
    local second = keep(assert(server:open { device = 2 }))
    assert.same({ 2, 1 }, { second.number, faults.run(second, faults.kernel(second, "add")) })
    local _, message = server:open { device = 3 }
    expect.text(message, "has no device 3: it has 2")
  end)

  it("is reached by its IPv4 address, and again by a device's path", function()
    local server = keep(servers.start())
    local first = keep(assert(cl.open(servers.CLIENT .. "@192.0.2.2:" .. server.port)))
    local again = keep(assert(cl.open { runtime = first.path, isolate = false }))
    assert.same({ "pocl@192.0.2.2:" .. server.port, true }, { again.runtime, again.isolated })
  end)

  it("is used whatever the client's variables say", function()
    local server = keep(servers.start())
    local env = { POCL_DEVICES = "cpu", POCL_REMOTE0_PARAMETERS = servers.new().address }
    expect.text(keep(assert(server:open { env = env })).version, "pocl-remote")
  end)

  it("is never stood in for by a local device", function()
    local address = servers.new().address
    for runtime, why in pairs { oclgrind = "it is not PoCL", pocl = "cannot be used for remote" } do
      local device, message, kind = cl.open { remote = address, runtime = runtime }
      assert.same({ nil, "runtime" }, { device, kind })
      expect.text(message, "no PoCL with a remote driver", why)
    end
  end)
end)
