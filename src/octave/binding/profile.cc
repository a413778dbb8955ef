#include "profile.h"

#include "handle.h"
#include "options.h"

#include <octave/file-ops.h>
#include <octave/oct-map.h>
#include <octave/ov-typeinfo.h>
#include <octave/parse.h>

namespace switchcl {
namespace {

octave_scalar_map describe(const swcl_profile_row &row) {
  octave_scalar_map map;
  map.assign("kind", row.kind);
  map.assign("name", row.name);
  map.assign("operation", row.operation);
  map.assign("file", row.file);
  map.assign("line", static_cast<double>(row.line));
  map.assign("calls", static_cast<double>(row.calls));
  map.assign("bytes", static_cast<double>(row.bytes));
  map.assign("seconds", row.seconds);
  map.assign("device_seconds", row.device_seconds);
  map.assign("host_seconds", row.host_seconds);
  return map;
}

octave_scalar_map describe(const swcl_profile_totals &totals) {
  octave_scalar_map map;
  map.assign("seconds", totals.seconds);
  map.assign("device_seconds", totals.device_seconds);
  map.assign("compile_seconds", totals.compile_seconds);
  map.assign("wait_seconds", totals.wait_seconds);
  map.assign("uploaded", static_cast<double>(totals.uploaded));
  map.assign("downloaded", static_cast<double>(totals.downloaded));
  map.assign("untimed", static_cast<double>(totals.untimed));
  map.assign("dropped", static_cast<double>(totals.dropped));
  return map;
}

class profile_value : public handle_value {
public:
  profile_value() = default; // for Octave's table of types
  profile_value(std::shared_ptr<swcl_profile> ended, bool saves)
      : m_profile(std::move(ended)), m_saves(saves) {}

  octave_base_value *clone() const override { return new profile_value(*this); }

  octave_value_list subsref(const std::string &kinds, const std::list<octave_value_list> &lists,
                            int results) override {
    if (!m_saves) {
      const std::string name = kinds[0] == '.' ? lists.front()(0).string_value() : "";
      return field(name).next_subsref(results, kinds, lists);
    }
    if (kinds != "(" || lists.front().length() != 1) misuse("save takes the name of a file");
    const std::string path = text_of(lists.front()(0), "the file");
    call(swcl_profile_save, m_profile.get(), octave::sys::file_ops::tilde_expand(path).c_str());
    return {};
  }
  octave_value subsref(const std::string &kinds,
                       const std::list<octave_value_list> &lists) override {
    const octave_value_list values = subsref(kinds, lists, 1);
    return values.empty() ? octave_value() : values(0);
  }
  octave_value subsref(const std::string &kinds, const std::list<octave_value_list> &lists,
                       bool) override {
    return subsref(kinds, lists);
  }

  void print_raw(std::ostream &out, bool) const override {
    out << (m_saves ? "a profile's method save" : swcl_profile_table(m_profile.get()));
  }

private:
  octave_value field(const std::string &name) const {
    if (name == "save") return {new profile_value(m_profile, true)};
    if (name == "totals") return describe(*swcl_profile_describe(m_profile.get()));
    if (name != "rows") misuse("a profile has the fields rows and totals, and the method save");
    octave_idx_type count = 0;
    const auto row = [&](octave_idx_type i) {
      return swcl_profile_row_at(m_profile.get(), static_cast<size_t>(i));
    };
    while (row(count)) count++;
    const swcl_profile_row model = {"", "", "", "", 0, 0, 0, 0, 0, 0};
    octave_map rows(dim_vector(1, count), describe(model).keys());
    for (octave_idx_type i = 0; i < count; i++) rows.fast_elem_insert(i, describe(*row(i)));
    return rows;
  }

  std::shared_ptr<swcl_profile> m_profile;
  bool m_saves = false; // it is `report.save`, which Octave evaluates before the arguments

  DECLARE_OV_TYPEID_FUNCTIONS_AND_DATA
};

DEFINE_OV_TYPEID_FUNCTIONS_AND_DATA(profile_value, "switchcl_profile", "switchcl_profile")

} // namespace

void register_profile_type() { profile_value::register_type(); }

octave_value_list run_profiled(const octave_value_list &call_of_it, int results) {
  const auto profile = make<swcl_profile>(swcl_profile_begin);
  octave_value_list values =
      octave::feval(call_of_it(0), call_of_it.slice(1, call_of_it.length() - 1), results);
  call(swcl_profile_end, profile.get());
  values.resize(results);
  return values.prepend(octave_value(new profile_value(profile, false)));
}

} // namespace switchcl
