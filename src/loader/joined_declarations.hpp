#pragma once

#include <cstddef>
#include <string>
#include <unordered_map>
#include <vector>

#include "base/diagnostics.hpp"
#include "model/behavior.hpp"

namespace formic::loader {

/// Adds to a behaviour what the files that it uses declare.
class JoinedDeclarations {
public:
    JoinedDeclarations(model::Behavior& user, Diagnostics& diagnostics);

    /// `use` is where the user names the file.
    void join(model::Behavior used, const Location& use);

private:
    /// Where each name is in a list of declarations.
    struct Index {
        template <class Declaration>
        explicit Index(const std::vector<Declaration>& declarations) : own(declarations.size()) {
            for (std::size_t i = 0; i < own; ++i) places.emplace(declarations[i].name.value, i);
        }

        std::unordered_map<std::string, std::size_t> places;
        std::size_t own;  ///< How many the user has written itself.
    };

    void join(std::vector<model::Variable>& all, Index& index, model::Variable variable, const Location& use);
    void join(std::string_view key, std::optional<Text>& first, const std::optional<Text>& other,
              const Location& use);
    void join(model::HostFunction function);
    /// For fuzzy systems and networks.
    template <class Calculation>
    void join(std::vector<Calculation>& all, Index& index, Calculation calculation, const Location& use);
    void join(model::Event event, const Location& use);

    model::Behavior& user_;
    Diagnostics& diagnostics_;
    Index variables_;
    Index host_;
    Index fuzzy_;
    Index networks_;
    Index events_;
    std::vector<Index> fields_;  ///< For each event.
    bool has_own_stack_limit_;
    bool has_own_members_;
    bool has_own_leader_;
    bool has_own_position_;
};

}  // namespace formic::loader
