// The files that a behaviour names under `fuzzy`, `networks` and `tuned`.
#pragma once

#include <map>
#include <memory>
#include <span>

#include "loader/use.hpp"

namespace formic::loader {

class Attachments {
public:
    Attachments(const FindUsed& find, Diagnostics& diagnostics) : find_(find), diagnostics_(diagnostics) {}

    /// Reads the systems and networks that `behavior` has by file. It is written in `owner`.
    void read(model::Behavior& behavior, const Draft& owner);
    /// The file that `name` leads to from `owner`. Null, and reported, if it has no text.
    const Draft* open(const Text& name, const Draft& owner);
    /// Null, and reported, if it cannot be read.
    std::shared_ptr<const neural::Network> network(const Text& name, const Draft& owner);

private:
    const FindUsed& find_;
    Diagnostics& diagnostics_;
    std::map<const Draft*, std::shared_ptr<const fuzzy::System>> systems_;
    std::map<const Draft*, std::shared_ptr<const neural::Network>> networks_;
};

bool has_attachments(const model::Behavior& behavior);

enum class AttachmentKind : std::uint8_t { None, Fuzzy, Weights, Onnx };
/// By the ending of a file's name.
AttachmentKind attachment_kind(const std::string& path);

/// Puts the values of the file under `tuned` in their places. `behavior` is written in `owner`, and has the
/// declarations of the files that it uses, which are among `used`.
void apply_tuned(model::Behavior& behavior, const Draft& owner, std::span<const Draft* const> used,
                 Attachments& attachments, Diagnostics& diagnostics);

}  // namespace formic::loader
