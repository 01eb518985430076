// Files whose contents are wrong but whose checksums are right.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "save/parcels.hpp"

namespace formic::testing {

/// A whole save or recording, taken apart.
struct Forgery {
    explicit Forgery(std::string_view file) : signature(file.substr(0, runtime::signature_bytes)) {
        for (file.remove_prefix(signature.size()); !file.empty();) {
            const runtime::ParcelHead head = heads.emplace_back(runtime::ParcelHead::read(file).value());
            bodies.push_back(head.unpack(file.substr(sizeof head, head.size)).value());
            file.remove_prefix(sizeof head + head.size);
        }
    }

    [[nodiscard]] std::string file() const {
        static runtime::Packer packer;
        std::string whole = signature;
        for (std::size_t i = 0; i < heads.size(); ++i)
            *packer.add(whole, heads[i].kind, heads[i].tick, bodies[i]);
        return whole;
    }

    std::string signature;
    std::vector<runtime::ParcelHead> heads;
    std::vector<std::string> bodies;
};

}  // namespace formic::testing
