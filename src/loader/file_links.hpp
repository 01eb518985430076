// How the files of one behaviour use each other.
#pragma once

#include <algorithm>
#include <map>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "formats/draft.hpp"

namespace formic::loader {

using formats::Draft;

class FileLinks {
public:
    struct Links {
        std::map<std::string, const Draft*> named;  ///< By each `use` and `from`.
        std::vector<const Draft*> used;             ///< There is no cycle in these.
        std::set<const Draft*> reached;             ///< Those, and all that they use.
    };

    Links& add(const Draft& file) {
        by_name_.emplace(file.file, &file);
        return links_[&file];
    }
    /// The uses of `used` must have been added.
    void add_use(const Draft& user, const Draft& used) {
        Links& links = add(user);
        if (std::ranges::find(links.used, &used) != links.used.end()) return;
        links.used.push_back(&used);
        links.reached.insert(&used);
        links.reached.insert(of(used).reached.begin(), of(used).reached.end());
    }

    [[nodiscard]] const Links& of(const Draft& file) const { return links_.at(&file); }
    /// The file in which something is written. Null if that is C++.
    [[nodiscard]] const Draft* file_of(const Location& where) const {
        const auto found = where.file ? by_name_.find(where.file->name()) : by_name_.end();
        return found != by_name_.end() ? found->second : nullptr;
    }
    /// Also by way of others.
    [[nodiscard]] bool uses(const Draft* user, const Draft* used) const {
        const auto found = links_.find(user);
        return found != links_.end() && found->second.reached.contains(used);
    }

    /// Rivals have one name, and each has a `file`. Only those stay whose file no other's uses.
    template <class Rival>
    void add_rival(std::vector<Rival>& rivals, Rival rival) const {
        if (std::ranges::any_of(rivals, [&](const Rival& other) { return uses(other.file, rival.file); }))
            return;
        std::erase_if(rivals, [&](const Rival& other) { return uses(rival.file, other.file); });
        rivals.push_back(std::move(rival));
    }

private:
    std::map<const Draft*, Links> links_;
    std::map<std::string, const Draft*> by_name_;
};

/// Such as `enemy.yaml:12`, for a message that is about two files.
inline std::string place_of(const Text& text) {
    const Diagnostic place = text.where.diagnose("");
    return place.file + ':' + std::to_string(place.line);
}

/// Where to report what the whole of a behaviour must do about the files that it uses.
inline const Location& place_of_user(const model::Behavior& written) {
    return written.root.use.empty() ? written.name.where : written.root.use.front().where;
}

}  // namespace formic::loader
