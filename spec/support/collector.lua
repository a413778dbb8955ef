-- Busted runs this first. Every spec has the generational collector at its most eager: it runs
-- each time that the heap has grown by a hundredth. The incremental one, never pausing, is several
-- times as slow, and so spec/harden/address_spec.lua chooses it only for some.
if os.getenv "SWITCHCL_SPEC_COLLECTOR" == "incremental" then
  collectgarbage("incremental", 1, 1000, 1)
else
  collectgarbage("generational", 1, 1)
end
