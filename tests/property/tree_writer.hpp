#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "property/code_writer.hpp"
#include "property/yaml_lines.hpp"

namespace formic::property {

/// Writes the random trees of one behaviour, and the subtrees that they use.
class TreeWriter {
public:
    using Names = std::vector<std::string>;

    /// `library` is the name of the file that holds the subtrees which are not the behaviour's own.
    TreeWriter(Dice& dice, const Traits& traits, CodeWriter& code, std::string library)
        : dice_(dice), traits_(traits), code_(code), library_(std::move(library)) {}

    /// The `tree` of a state, which names each of these machines once.
    Lines write(const Names& machines);
    /// The `trees` of either file; empty if it has none.
    [[nodiscard]] Lines subtrees(bool of_library) const;
    /// The `trees` that a behaviour has in place of those of the file with its states.
    [[nodiscard]] Lines replacements() const;

private:
    struct Subtree {
        std::string name;
        bool in_library = false;
        Lines definition;
        Lines stand_in;  ///< If the definition replaces a used file's, that one.
        std::vector<CodeWriter::Id> ids;
    };

    Lines node(std::size_t depth, const Names& machines);
    Lines bare_node(std::size_t depth, const Names& machines);
    Lines leaf();
    Lines wait_for();
    Lines claim(std::size_t depth, const Names& machines);
    /// One that has a setting for failures or interruptions.
    Lines resilient(const std::string& kind, std::size_t depth, const Names& machines);
    Lines composite(std::size_t depth, const Names& machines);
    Lines decorator(std::size_t depth, const Names& machines);
    std::vector<Lines> children(std::size_t depth, const Names& machines);
    Lines subtree(std::size_t depth);
    Lines use_of(std::size_t index);
    Subtree define_subtree(std::size_t depth, bool in_library);

    Dice& dice_;
    const Traits& traits_;
    CodeWriter& code_;
    std::string library_;
    std::vector<Subtree> subtrees_;
    bool in_library_ = false;
};

}  // namespace formic::property
