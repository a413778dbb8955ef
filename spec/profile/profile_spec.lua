local cl = require "switchcl"
local devices = require "spec.support.devices"
local expect = require "spec.support.expect"
local faults = require "spec.support.faults"
local keep = require("spec.support.portable").keep
local shell = require "spec.support.shell"
local support = require "spec.profile.support"

local row, where = support.row, support.where
local function line() return debug.getinfo(2, "l").currentline end

describe("cl.profile", function()
  devices.each(function(label, get_device)
    it("counts and times a kernel, its transfers and its hidden copies " .. label, function()
      local device, at = get_device(), nil
      local kernel = faults.kernel(device, "bump")
      local report, first = cl.profile(function(times)
        local a = device:from_bytes(("\0"):rep(256), { 8, 8 }, "i32")
        at = line() for _ = 1, times do kernel(faults.RANGE, a) end
        kernel(faults.RANGE, a:t())
        return a:to_table()[1][1]
      end, 3)
      assert.equal(4, first)
      local launches = row(report, { kind = "kernel", name = "bump", line = at })
      assert.same({ 3, 3 * 256, "spec/profile/profile_spec.lua" },
        { launches.calls, launches.bytes, launches.file:match "spec/.*" })
      assert.is_true(launches.device_seconds > 0)
      assert.equal(launches.device_seconds,
        row(report, { kind = "operation", name = "bump", line = at }).device_seconds)
      local copies = row(report, { kind = "hidden copy", operation = "bump", line = at + 1 })
      assert.same({ 2, 512 }, { copies.calls, copies.bytes })
      assert.equal(256, row(report, { kind = "download", operation = "to_table" }).bytes)
      local totals = report.totals
      assert.same({ 256, 256, 0, 0 },
        { totals.uploaded, totals.downloaded, totals.untimed, totals.dropped })
      assert.is_true(totals.seconds >= totals.device_seconds and totals.wait_seconds > 0)

      -- The device's clock has been turned into the host's.
      local slices = support.slices_of(report)
      local calls = where(slices, { cat = "operation", name = "bump" })
      local read = where(slices, { cat = "wait", operation = "to_table" })[1]
      for i, run in ipairs(where(slices, { cat = "kernel" })) do
        assert.is_true(run.ts >= calls[i].ts and run.ts + run.dur <= read.ts + read.dur + 100)
      end
      assert.equal(4, #calls)
    end)
  end)

  local device = devices.shared("oclgrind", true)
  local x = device:ones { 4, 4 }

  it("gives each operation its name, one call, and the bytes of its arrays", function()
    local square = cl.fuse(function(a) return a:mul(a) + 1 end)
    local mask = x:gt(0)
    square(x)
    local at
    local report = cl.profile(function()
      at = line()
      local _ = x + x
      _ = x * x
      _ = x:sum()
      _ = square(x)
      _ = x[mask]
      _ = x:t():t():get(1, 1)
      cl.blas.axpy(x[1], x[2])
      x:assign(1)
    end)
    for i, wanted in ipairs { { "add", 192 }, { "gemm", 192 }, { "sum", 68 }, { "square", 128 },
      { "take", 128 }, { "get", 4 }, { "axpy", 32 }, { "assign", 64 } } do
      local found = row(report, { kind = "operation", line = at + i })
      assert.same({ wanted[1], wanted[2], 1 }, { found.name, found.bytes, found.calls })
    end
  end)

  it("names no operation after its caller, or after a variable of the module's", function()
    local square = cl.fuse(function(a) return a:mul(a) + 1 end)
    local list = { square }
    square(x)
    for _, report in ipairs {
      cl.profile(square, x),
      cl.profile(function() list[1](x) end),
      cl.profile(function() pcall(square, x) end),
      cl.profile(function() device:time(square, x) end),
      (cl.profile(function() return square(x) end)),
    } do
      assert.equal("expression", row(report, { kind = "kernel" }).operation)
    end
  end)

  it("gives the script's line for what the module's own Lua does", function()
    local at
    local report = cl.profile(function()
      at = line() cl.tune { device = device, jobs = 1, params = { N = { 1 } }, args = {},
        source = "kernel void k() {}", kernel = "k", launch = { global = 1 } }
    end)
    assert.equal(at, row(report, { kind = "kernel", name = "k" }).line)
  end)

  it("calls a copy hidden only if nobody asked for it", function()
    local report = cl.profile(function()
      x:copy():assign(x)
      x:t():reshape { 16 }
      x:t():to_table()
    end)
    local hidden = {}
    for _, copy in ipairs(where(report.rows, { kind = "hidden copy" })) do
      hidden[copy.operation] = copy.bytes
    end
    assert.same({ reshape = 64, to_table = 64 }, hidden)
    assert.equal(2, #where(report.rows, { kind = "copy" }))
  end)

  it("shows compiling, also in the background, and only when it happens", function()
    local fresh = keep(assert(cl.open { runtime = "oclgrind", isolate = false }))
    local a = fresh:ones(2)
    local function work() a:exp() end
    assert.is_true(row(cl.profile(work), { kind = "compile", operation = "exp" }).host_seconds > 0)
    assert.equal(0, cl.profile(work).totals.compile_seconds)
    local report = cl.profile(function()
      local build = fresh:build_later "kernel void k() {}"
      faults.eventually(function() return build.done end)
    end)
    assert.equal(1, #where(support.slices_of(report), { cat = "compile" }))
  end)

  it("blames a wait on the work that it waits for", function()
    local spin = faults.kernel(device, "spin", "for (int i = 0; i < 200; i++) atomic_inc(o);")
    local a = device:zeros(64, "i32")
    local report = cl.profile(function()
      spin(faults.RANGE, a)
      device:finish()
    end)
    local kernel = row(report, { kind = "kernel" })
    local wait = row(report, { kind = "operation", name = "finish" })
    assert.is_true(wait.host_seconds >= wait.seconds)
    assert.is_true(wait.seconds + kernel.device_seconds <= report.totals.seconds)
  end)

  it("prints a table, with the slowest first and its parts beneath it", function()
    local report = cl.profile(function() x:t():to_table() x:assign(1) end)
    local rows, previous = report.rows, math.huge
    for _, operation in ipairs(where(rows, { kind = "operation" })) do
      assert.is_true(operation.seconds <= previous)
      previous = operation.seconds
    end
    local text = tostring(report)
    assert.matches("^[%d.]+ %S+ in all: .* compiling; 0 B up, 64 B down\n", text)
    assert.matches("\n +time +device +host +calls +bytes  operation +line\n", text)
    assert.matches(" 1 +64 B  to_table +%S*profile_spec.lua:%d+\n", text)
    assert.matches(" 1 +64 B    hidden copy%f[\n%z]", text)
    assert.equal(#rows + 1, select(2, text:gsub("\n", "")))
  end)

  it("prints only the 30 slowest operations", function()
    local work = assert(load("local x = ... " .. ("x:assign(1)\n"):rep(33)))
    local report = cl.profile(work, x)
    assert.equal(33, #where(report.rows, { kind = "operation" }))
    assert.equal(30, select(2, tostring(report):gsub("%]:%d+", "")))
    expect.text(tostring(report), "not shown: 3.")
  end)

  it("is empty for a function that does nothing, and passes its results on", function()
    local results = table.pack(cl.profile(function(...) return ... end, 1, nil, nil))
    assert.same({ 4, 1, {} }, { results.n, results[2], results[1].rows })
    assert.same({}, support.slices_of(results[1]))
  end)

  it("raises the function's error as it is, and stops recording", function()
    local problem = {}
    local outer = cl.profile(function()
      assert.equal(problem, select(2, pcall(cl.profile, function() x:assign(1) error(problem) end)))
      x:assign(1)
    end)
    assert.same({ 2, 0 }, { #where(outer.rows, { kind = "fill" }), outer.totals.untimed })
    assert.is_false(pcall(cl.profile, function() x:assign(1) error(problem) end))
    assert.same({}, cl.profile(function() end).rows)
  end)

  it("nests, and the outer profile has the inner one's work too", function()
    local inner
    local outer = cl.profile(function()
      x:to_table()
      inner = cl.profile(function() x:get(1, 1) end)
      x:to_table()
    end)
    assert.same({ 4, 132 }, { inner.totals.downloaded, outer.totals.downloaded })
    assert.same(row(inner, { kind = "download" }).device_seconds,
      row(outer, { kind = "download", operation = "get" }).device_seconds)
  end)

  it("has a track for each queue of each device, even one that has closed", function()
    local queue = keep(device:queue())
    local report = cl.profile(function()
      local other = assert(cl.open "rusticl")
      other:ones(2)
      other:close()
      other = assert(cl.open "oclgrind")
      other:ones(3)
      other:close()
      x:assign(1)
      queue:run(device.ones, device, 5)
    end)
    local tracks, ids = {}, {}
    for _, fill in ipairs(where(support.slices_of(report), { cat = "fill", ph = "X" })) do
      tracks[fill.bytes] = fill.track:match "^queue %d+ on %a+"
      assert.is_nil(ids[fill.tid])
      ids[fill.tid] = true
    end
    assert.same({ [8] = "queue 1 on rusticl", [12] = "queue 1 on oclgrind",
      [64] = "queue 1 on oclgrind", [20] = "queue 2 on oclgrind" }, tracks)
  end)

  it("sees images, transfers that end later, and waits for events", function()
    local pixels = device:ones { 2, 4, 4 }
    local report = cl.profile(function()
      device:image(pixels)
      x:read_later():wait()
    end)
    assert.equal(128, row(report, { kind = "copy", operation = "image" }).bytes)
    assert.equal(64, row(report, { kind = "download", operation = "read_later" }).bytes)
    assert.equal(1, row(report, { kind = "wait", operation = "wait" }).calls)
  end)

  describe("when the driver crashes", function()
    local function crashing()
      local fragile = keep(faults.open())
      return fragile, faults.kernel(fragile, "sound"), faults.kernel(fragile, "crash")
    end

    -- So late that the profiler reads its timers after the wait.
    local function finish_late(fragile)
      faults.host.sleep(0.02)
      fragile:finish()
    end

    it("keeps what came before and after, if the function handles it", function()
      local fragile, sound, crash = crashing()
      local report = cl.profile(function()
        faults.run(fragile, sound)
        finish_late(fragile)
        expect.error("crash", function() faults.run(fragile, crash) end, "kernel 'crash'")
        assert.equal(1, faults.run(fragile, sound))
      end)
      local slices = support.slices_of(report)
      assert.equal(2, #where(slices, { cat = "kernel", name = "sound", ph = "X" }))
      assert.equal(0, #where(slices, { cat = "kernel", name = "crash", ph = "X" }))
      assert.is_true(report.totals.untimed > 0)
      expect.text(tostring(report), "lost with their driver")
    end)

    it("raises the crash if nobody has heard of it, and the device goes on", function()
      local fragile, sound, crash = crashing()
      local a = fragile:zeros(64, "i32")
      expect.error("crash", function() cl.profile(crash, faults.RANGE, a) end, "kernel 'crash'")
      assert.equal(1, faults.run(fragile, sound))
    end)

    it("tells of a crash that comes as it reads the timers", function()
      local fragile = keep(faults.open { env = faults.env "timer-crash" })
      local function raises(action) expect.error("crash", action, "lost track of time") end
      raises(function() cl.profile(fragile.zeros, fragile, 1) end)
      cl.profile(function()
        local a = fragile:zeros(1)
        raises(function() finish_late(fragile) end)
        expect.error("lost", function() a:get(1) end)
      end)
    end)
  end)

  it("times every command of a long run that never waits", function()
    local direct = devices.shared("pocl", false)
    local a = direct:zeros(1)
    local report = cl.profile(function() for _ = 1, 20000 do a:assign(1) end end)
    assert.same({ 20000, 0 }, { row(report, { kind = "fill" }).calls, report.totals.untimed })
  end)
end)

describe("the profiler in C", function()
  local function host(case) assert.same({ "", 0 }, { shell.host("profiles", case) }) end

  it("gives each thread its label, while profiles overlap and devices close", function()
    host "threads"
  end)

  it("counts the records past its limits, and says so", function() host "limits" end)
end)
