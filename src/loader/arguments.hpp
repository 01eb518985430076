// What `with` gives to the files that a state uses.
#pragma once

#include <span>
#include <string>
#include <unordered_map>
#include <unordered_set>
#include <vector>

#include "loader/file_links.hpp"

namespace formic::loader {

/// What the code of `reader` means by one of its params.
struct Binding {
    model::Argument argument;
    const Draft* reader = nullptr;
    const Draft* giver = nullptr;
    bool is_written = false;  ///< Under `with`. Any other only passes on what the giver means by the name.
};

/// The `with` of one state.
class GivenArguments {
public:
    GivenArguments(std::span<const model::Argument> written, const Draft& giver, Diagnostics& diagnostics);

    /// Gives a binding for each param of `used`, which has the declarations of `file`, and takes out those
    /// that `with` sets.
    std::vector<Binding> bind(model::Behavior& used, const Draft& file, const Location& use);
    /// Reports each that no file has taken.
    void check(const formats::Names& dropped) const;

private:
    std::span<const model::Argument> written_;
    const Draft& giver_;
    Diagnostics& diagnostics_;
    std::unordered_map<std::string, const Text*> values_;
    std::vector<std::string> behaviors_;
    std::vector<std::string> params_;
    std::unordered_set<std::string> taken_;
    std::unordered_map<std::string, std::string_view> other_data_;  ///< The section of each.
};

/// One argument for each param of each file, also of one that is reached by several ways.
std::vector<model::Argument> choose_arguments(std::span<const Binding> bindings, const FileLinks& links,
                                              Diagnostics& diagnostics);

}  // namespace formic::loader
