-- Arguments that follow the parameters, and winners that are checked at further sizes.
local cl = require "switchcl"
local devices = require "spec.support.devices"
local expect = require "spec.support.expect"
local shell = require "spec.support.shell"
local support = require "spec.tune.support"

local device
lazy_setup(function() device = devices.shared("oclgrind", true) end)

local function tune(options, changes)
  local merged = { device = device, kernel = "k", progress = false, jobs = 1 }
  for _, set in ipairs { options, changes } do
    for name, value in pairs(set) do merged[name] = value or nil end
  end
  return cl.tune(merged)
end

local function statuses(result)
  local list = {}
  for i, trial in ipairs(result.trials) do list[i] = trial.status end
  return table.concat(list, " ")
end

describe("arguments that depend on the parameters", function()
  -- Each group writes the sum of its elements.
  local function sums(changes)
    return tune({ params = { WG = { 1, 2, 4 } },
      source = [[kernel void k(global int *out, global const int *in, local int *tile, int n) {
        tile[get_local_id(0)] = in[get_global_id(0)];
        barrier(CLK_LOCAL_MEM_FENCE);
        int sum = 0;
        for (int i = 0; i < n; i++) sum += tile[i];
        if (get_local_id(0) == 0) out[get_group_id(0)] = sum;
      }]],
      launch = function(p) return { global = 4, group = p.WG } end,
      args = { function(p) return device:zeros(4 / p.WG, "i32") end,
        device:array({ 1, 2, 3, 4 }, "i32"),
        function(p) return cl.local_memory(4 * p.WG) end, function(p) return p.WG end },
      expect = { function(p) return ({ { 1, 2, 3, 4 }, { 3, 7 }, [4] = { 10 } })[p.WG] end },
    }, changes)
  end

  local function whole_list(counts)
    return function(p)
      return { device:zeros(4 / p.WG, "i32"), device:array({ 1, 2, 3, 4 }, "i32"),
        cl.local_memory(4 * p.WG), counts[p.WG] }
    end
  end

  it("can be arrays, local memory and numbers, with expected values to match", function()
    assert.equal("ok ok ok", statuses(sums()))
  end)

  it("can come from one function, whose mistakes fail only their trial", function()
    local result = sums { args = whole_list { 1, 1 } }
    assert.equal("ok wrong launch", statuses(result))
    result = sums { args = function(p) return p.WG == 1 and whole_list { 1 }(p) end }
    assert.equal("ok launch launch", statuses(result))
    expect.text(result.trials[2].reason, "args must return a list")
  end)

  it("let an error in the caller's function through", function()
    assert.error_matches(function() sums { args = function() error "my own" end } end, "my own")
  end)

  it("run again on resuming only where they have changed", function()
    local path = shell.folder() .. "/j"
    sums { journal = path, args = whole_list { 1, 1, [4] = 4 } }
    local again = sums { journal = path, args = whole_list { 1, 2, [4] = 4 } }
    assert.same({ 2, "ok ok ok" }, { again.resumed, statuses(again) })
  end)

  it("fail as a launch if they cannot be made, and run again on resuming once they can", function()
    local function refuse() return device:zeros(-1) end
    local args, launch = whole_list { 1, 2, [4] = 4 }, { global = 4, group = 1 }
    for _, broken in ipairs { { args = refuse }, { launch = refuse },
      { launch = function() end } } do
      local mended = { journal = shell.folder() .. "/j", params = { WG = { 1 } }, args = args,
        launch = launch }
      for name, value in pairs(mended) do broken[name] = broken[name] or value end
      assert.equal("launch", statuses(sums(broken)))
      assert.equal("ok", statuses(sums(mended)))
      assert.equal(1, sums(mended).resumed)
    end
  end)

  it("take no tolerance at a position that is not checked", function()
    for _, changes in ipairs { { tolerance = { [2] = {} } },
      { tolerance = { [5] = {} }, expect = false, reference = { params = { WG = 1 } } } } do
      expect.error("argument", function() sums(changes) end, "not at the position of a checked")
    end
    expect.error("argument", function() sums { tolerance = { 0.1 } } end, "tolerance[1] takes a")
  end)

  it("cannot be held to a reference of another length", function()
    local result = sums { expect = false, reference = { params = { WG = 2 } } }
    assert.equal("wrong ok wrong", statuses(result))
    expect.text(result.trials[1].reason, "there are 4 elements, and the reference has 2")
  end)

  describe("in their type", function()
    local DTYPES = { float = "f32", double = "f64", int = "i32" }
    local thirds = { params = { T = { "float", "double" }, D = { 3, 4 } }, launch = { global = 2 },
      source = "kernel void k(global T *x) { x[get_global_id(0)] /= D; }",
      args = function(p) return { device:array({ 1, 2 }, DTYPES[p.T]) } end }

    it("have the expected values converted", function()
      assert.equal("ok wrong ok wrong", statuses(tune(thirds, { expect = { { 1 / 3, 2 / 3 } } })))
    end)

    it("are held to a reference as closely as the coarser type allows", function()
      for _, T in ipairs { "float", "double" } do
        local result = tune(thirds, { reference = { params = { T = T, D = 3 } } })
        assert.equal("ok wrong ok wrong", statuses(result))
      end
    end)

    it("can have a reference with arguments of its own", function()
      local reference = { args = { device:array({ 1, 2 }, "f64"), 4 },
        source = "kernel void k(global double *x, int d) { x[get_global_id(0)] /= d; }" }
      assert.equal("wrong ok wrong ok", statuses(tune(thirds, { reference = reference })))
    end)
  end)
end)

describe("a T4 report", function()
  it("is UTF-8, whatever bytes a parameter holds", function()
    local result = tune({ source = "kernel void k() {}", params = { S = { "caf\233" } }, args = {},
      launch = { global = 1 } }, {})
    expect.text(result:report "t4", '"S":"caf?"')
  end)
end)

describe("check_at", function()
  -- MODE 0 is right, and so is the slower 3. The others are far faster, and go wrong where 4 does
  -- not divide n. The gaps are many time slices wide, so that a busy machine keeps the order.
  local function at(n, changes)
    changes = changes or {}
    changes.args = { device:zeros(n, "i32"), n }
    changes.expect = changes.expect == nil and { device:full(n, 7, "i32") } or changes.expect or nil
    return changes
  end

  local function fill(changes)
    return tune(at(8, { params = { MODE = { 1, 0, 2, 3 } }, launch = { global = 1 },
      source = [[kernel void k(global volatile int *x, int n) {
        int count = MODE == 1 ? n / 4 * 4 : MODE == 2 ? (n + 3) / 4 * 4 : n;
        for (int round = 0; round < (MODE == 0 ? 10000 : MODE == 3 ? 60000 : 1); round++)
          for (int i = 0; i < count; i++) x[i] = VALUE;
      }]], defines = { VALUE = 7 } }), changes)
  end

  it("fails a would-be winner, and spends nothing on a loser", function()
    local path = shell.folder() .. "/j"
    local changes = { check_at = { at(4), at(5) }, journal = path }
    local result = fill(changes)
    assert.same({ "wrong ok crash ok", 0 }, { statuses(result), result.best.params.MODE })
    expect.text(result.trials[1].reason, "at check_at[2], in argument 1, 1 of 5 elements")
    local trials = support.by("MODE", fill(changes))
    assert.same({ nil, true }, { trials[0].partly_checked, trials[3].partly_checked })
    expect.error("argument", function() fill { journal = path } end, "another check")
  end)

  it("runs again on resuming if a function gives it another size", function()
    local path = shell.folder() .. "/j"
    local function resume(n)
      local size = at(n)
      return fill { params = { MODE = { 1 } }, journal = path,
        check_at = { { args = function() return size.args end, expect = size.expect } } }
    end
    assert.equal("ok", statuses(resume(4)))
    assert.equal(1, resume(4).resumed)
    assert.equal("wrong", statuses(resume(5)))
  end)

  it("runs the reference at each size, and takes other defines", function()
    local result = fill { params = { MODE = { 1 } }, expect = false,
      reference = { params = { MODE = 0 } },
      check_at = { { defines = { VALUE = 2 } },
        at(6, { expect = false, defines = { VALUE = 3 } }) } }
    expect.text(result.trials[1].reason, "at check_at[2]", "number 5 is 0, not 3")
  end)

  it("is refused if it is no list, or has no check of its own", function()
    for message, sizes in pairs { ["must be a list"] = at(4),
      ["no option 'source'"] = { { source = "" } },
      ["check_at[1] needs an expect"] = { at(4, { expect = false }) } } do
      expect.error("argument", function() fill { check_at = sizes } end, message)
    end
    expect.error("argument", function()
      fill { expect = false, reference = { launch = { global = 1 } }, check_at = { {} } }
    end, "a reference of its own")
  end)
end)
