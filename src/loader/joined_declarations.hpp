#pragma once

#include <cstddef>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "base/diagnostics.hpp"
#include "loader/file_links.hpp"
#include "model/behavior.hpp"

namespace formic::loader {

/// Adds to a behaviour what the files that it uses declare. Of several declarations of one name, that of a
/// file replaces those of the files that it uses. Any that remain must agree.
class JoinedDeclarations {
public:
    JoinedDeclarations(model::Behavior& user, const FileLinks& links, Diagnostics& diagnostics);

    /// `use` is where the user names the file.
    void join(model::Behavior used, const Location& use);
    /// For a file that only lends subtrees, after those that are used. It replaces nothing that they declare.
    void join_lender(model::Behavior lender, const Location& from);
    /// For a file that the root uses.
    void join_kinds(const model::Behavior& used);
    /// Chooses among the declarations, once all files have been joined.
    void finish();

private:
    template <class Declaration>
    struct Rival {
        Declaration declaration;
        const Draft* file;
        Location use;
    };
    template <class Declaration>
    using Rivals = std::vector<Rival<Declaration>>;

    /// Where each name is in a list of declarations.
    template <class Declaration>
    struct Index {
        explicit Index(const std::vector<Declaration>& declarations) : own(declarations.size()) {
            for (std::size_t i = 0; i < own; ++i) places.emplace(declarations[i].name.value, i);
        }

        std::unordered_map<std::string, std::size_t> places;
        std::size_t own;  ///< How many the user has written itself.
        std::map<std::size_t, Rivals<Declaration>>
            rivals;  ///< By place, if several used files have the name.
    };

    template <class Declaration>
    void join(std::vector<Declaration>& all, Index<Declaration>& index, std::vector<Declaration>& more,
              const Location& use);
    void join(model::Event& event, const Location& use);
    template <class Declaration>
    void offer(Rivals<Declaration>& rivals, Declaration declaration, const Location& use);

    template <class Declaration>
    void choose(std::vector<Declaration>& all, Index<Declaration>& index);
    void choose(std::string_view key, std::optional<Text>& chosen, const Rivals<Text>& rivals);

    model::Behavior& user_;
    const FileLinks& links_;
    Diagnostics& diagnostics_;
    Index<model::Enum> enums_;
    Index<model::Variable> variables_;
    Index<model::Function> functions_;
    Index<model::HostFunction> host_;
    Index<model::Fuzzy> fuzzy_;
    Index<model::Network> networks_;
    Index<model::Event> events_;
    std::vector<Index<model::Variable>> fields_;  ///< For each event.
    Rivals<Text> members_;
    Rivals<Text> leaders_;
    Rivals<Text> positions_;
    bool has_own_stack_limit_;
    bool is_joining_lender_ = false;
};

}  // namespace formic::loader
