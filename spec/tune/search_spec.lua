-- Spaces, strategies and measurement, on made-up times.
local Pool = require "switchcl.tune.pool"
local Space = require "switchcl.tune.space"
local Trees = require "switchcl.tune.strategy.trees"
local core = require "switchcl.core"
local expect = require "spec.support.expect"
local generator = require "switchcl.tune.random"
local measure = require "switchcl.tune.measure"
local strategies = require "switchcl.tune.strategy"

require("spec.support.collector").stand_down()

local function cube(parameters, where)
  local params = {}
  for i = 1, parameters do params["P" .. i] = { 1, 2, 3, 4, 5, 6, 7, 8, 9, 10 } end
  return Space.new(params, where)
end

local function bowl(point)
  local time = 1
  for i, number in ipairs(point) do time = time + (number - i - 2) ^ 2 / 20 end
  return time
end

-- The keys of the points tried, and the best time.
local function explore(name, space, seed, limit)
  local pool, keys, best = Pool.new(space, generator(seed)), {}, math.huge
  local strategy = strategies[name](pool)
  while #keys < limit do
    local point = strategy.propose {}
    if not point then break end
    assert.is_true(pool:has(point))
    keys[#keys + 1], best = Space.key(pool:take(point)), math.min(best, bowl(point))
    if strategy.learn then strategy.learn(point, point[1] ~= 10 and bowl(point) or nil) end
  end
  return keys, best
end

describe("a space", function()
  it("with no valid point is an error, whatever its size", function()
    for _, parameters in ipairs { 2, 9 } do
      expect.error("argument", function() cube(parameters, function() return false end) end,
        "no valid point")
    end
  end)

  it("finds the one valid point among 100,000", function()
    local space = cube(5, function(p) return p.P1 * p.P2 * p.P3 * p.P4 * p.P5 == 1 end)
    assert.same({ { 1, 1, 1, 1, 1 } }, space.listed)
  end)

  it("refuses what cannot be a define", function()
    for _, params in ipairs { {}, { A = {} }, { A = 3 }, { ["A B"] = { 1 } }, { A = { 0 / 0 } } } do
      expect.error("argument", function() Space.new(params) end)
    end
  end)
end)

for name in pairs(strategies) do
  describe("the strategy " .. name, function()
    it("tries each valid point of a small space once, and stops", function()
      local space = cube(2, function(p) return p.P1 <= p.P2 end)
      assert.equal(55, #explore(name, space, 1, 100))
    end)

    it("searches 10^9 points in little memory", function()
      collectgarbage()
      local before = collectgarbage "count"
      local space = cube(9, function(p) return p.P1 ~= p.P2 end)
      assert.equal(20, #explore(name, space, 1, 20))
      collectgarbage()
      assert.equal(1e9, space.size)
      assert.is_true(collectgarbage "count" - before < 1000)
    end)

    it("follows its seed", function()
      local function order(seed) return table.concat(explore(name, cube(3), seed, 15), " ") end
      assert.equal(order(5), order(5))
      assert.equal(name == "exhaustive", order(5) == order(6))
    end)
  end)
end

describe("the strategies that learn", function()
  it("come closer to the optimum than random search", function()
    local space, excess = cube(5), {}
    for _, name in ipairs { "random", "annealing", "bayesian", "forest" } do
      excess[name] = 0
      for seed = 1, 3 do
        excess[name] = excess[name] + select(2, explore(name, space, seed, 60)) - 1
      end
    end
    assert.is_true(excess.annealing < excess.random)
    assert.is_true(excess.bayesian < excess.random / 3)
    assert.is_true(excess.forest < excess.random / 3)
  end)
end)

describe("what a seed gives", function()
  -- As 0.1.0 gave them: the first trial, and the last.
  for name, wanted in pairs { random = "10,3,8 5,10,7", annealing = "10,3,8 3,3,2",
    bayesian = "10,3,8 3,2,5" } do
    it("is as it was released, with " .. name, function()
      local keys = explore(name, cube(3), 7, 15)
      assert.equal(wanted, keys[1] .. " " .. keys[15])
    end)
  end

  it("is the same by default, until the times have a say", function()
    for _, space in ipairs { cube(3), cube(9) } do
      local released, now = explore("bayesian", space, 7, 6), explore("forest", space, 7, 6)
      assert.same(released, now)
    end
  end)
end)

describe("the forest", function()
  it("learns that the product of two sizes is what matters", function()
    local sizes, known = {}, {}
    for i = 1, 8 do sizes[i] = math.floor(2 ^ i) end
    local space = Space.new { X = sizes, Y = sizes }
    for point in space:walk() do
      local is_hidden = point[1] == 3 and point[2] >= 5
      known[#known + 1] = not is_hidden
        and { point = point, score = point[1] + point[2] <= 9 and 1 or 0 } or nil
    end
    local ratings = Trees.new(space, generator(1)):rate(known, { { 3, 5 }, { 3, 8 }, { 1, 1 } })
    assert.is_true(ratings[1].mean > ratings[2].mean + 0.5)
    assert.near(1, ratings[3].mean, 1e-9)
    assert.near(0, ratings[3].deviation, 1e-6)
  end)

  it("takes strings, booleans, fractions and parameters with one value", function()
    local space = Space.new { A = { "x", "y", 1 }, B = { true, false }, C = { 0.5, -2 },
      D = { 3 } }
    assert.equal(12, #explore("forest", space, 1, 100))
  end)
end)

describe("measuring", function()
  -- A device whose clock ticks in milliseconds, and a candidate that takes `seconds`.
  local function pair(seconds)
    local clock, device = 0, { finish = function() end }
    function device.time(_, action)
      local start = clock
      action()
      local seconds_seen = math.floor((clock - start) / 1e-3) * 1e-3
      return { seconds = function() return seconds_seen end, close = function() end }
    end
    return device, { reset = function() end, launch = function() clock = clock + seconds end }
  end

  it("repeats a launch that is too short for the clock, and never returns zero", function()
    assert.near(1e-4, measure.once(pair(1e-4)), 5e-5)
    expect.error("argument", function() measure.once(pair(0)) end, "took no time")
  end)

  describe("with a host that waits longer than the device's clock says", function()
    local now, real_now
    before_each(function()
      now, real_now = 0, core.now
      core.now = function() return now end
    end)
    after_each(function() core.now = real_now end)

    -- Each launch takes `seconds`, of which the clock shows `shown`. Wait n adds `delay(n)`.
    local function once(seconds, shown, delay)
      local device, launches, waits = { finish = function() end }, 0, 0
      function device.time(_, action)
        launches, waits = 0, waits + 1
        action()
        now = now + launches * seconds + delay(waits)
        return { seconds = function() return launches * shown end, close = function() end }
      end
      return measure.once(device,
        { reset = function() end, launch = function() launches = launches + 1 end })
    end

    it("refuses a time that cannot be true, and does not take long over it", function()
      for _, shown in ipairs { 1e-6, 1e-12, 0, -1, 0 / 0, math.huge } do
        for _, seconds in ipairs { 0.005, 0.3 } do
          now = 0
          expect.error("argument", function() once(seconds, shown, function() return 0 end) end,
            "clock faulty")
          assert.is_true(now < 2, now)
        end
      end
    end)

    it("believes a distant device, and one whose host was busy", function()
      assert.equal(1e-6, once(1e-6, 1e-6, function() return 0.05 end))
      assert.equal(1e-6, once(1e-6, 1e-6, function(wait) return wait == 1 and 2 or 0 end))
    end)
  end)

  it("spends less on clear losers", function()
    local device, candidate = pair(0.05)
    for best, count in pairs { [0.05] = 7, [0.03] = 3, [0.01] = 1 } do
      assert.equal(count, #measure.samples(device, candidate, best))
    end
  end)

  it("calls faster only what is so by a margin, and in nearly every round", function()
    local ones = { 1, 1, 1, 1, 1 }
    assert.is_true(measure.is_clearly_faster({ 0.9, 0.9, 1.1, 0.9, 0.9 }, ones))
    assert.is_false(measure.is_clearly_faster({ 0.5, 0.5, 1.1, 1.1, 0.5 }, ones))
    assert.is_false(measure.is_clearly_faster({ 0.99, 0.99, 0.99, 0.99, 0.99 }, ones))
  end)
end)
