// The encoding of saves and recordings, which docs/file-formats.md describes. A struct lists its members in
// `fields`, for reading and writing alike. Changing such a list, or the numbers of an enum in one, makes a
// new version of the formats.
#pragma once

#include <bit>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>
#include <variant>
#include <vector>

#include "base/collection.hpp"
#include "base/types.hpp"

namespace formic::runtime {

static_assert(std::endian::native == std::endian::little, "columns are stored as they lie in memory");

/// Bytes that are its own if it has been read, and are otherwise borrowed, to save copying a column.
struct Blob {
    std::string_view borrowed;
    std::string own{};

    [[nodiscard]] std::string_view bytes() const { return own.empty() ? borrowed : own; }
};

class ByteWriter {
public:
    template <class... T>
    void operator()(const T&... values) {
        (put(values), ...);
    }

    /// As `ByteReader::version`. It writes only the newest.
    static constexpr std::uint32_t version() { return 0; }

    std::string bytes;

private:
    void put_number(std::uint64_t number) {
        for (; number >= 0x80; number >>= 7U) bytes.push_back(static_cast<char>(number | 0x80U));
        bytes.push_back(static_cast<char>(number));
    }
    void put(const Blob& blob) { put(blob.bytes()); }
    void put(const std::string& text) { put(std::string_view(text)); }
    void put(std::string_view text) {
        put_number(text.size());
        bytes += text;
    }
    void put(double number) { put_number(std::bit_cast<std::uint64_t>(number)); }
    void put(Agent agent) { (*this)(agent.row, agent.generation); }
    void put(Symbol symbol) { put_number(symbol.id); }
    void put(const Value& value) {
        put(value.type());
        for (std::uint32_t word = 0; word < words_in(value.type()); ++word) put_number(value.bits()[word]);
    }
    void put(const CollectionShape& shape) {
        (*this)(shape.key, shape.item, shape.capacity, shape.when_full);
    }
    template <class T>
    void put(const std::optional<T>& value) {
        put(value.has_value());
        if (value) put(*value);
    }
    template <class T>
    void put(const std::vector<T>& values) {
        put_number(values.size());
        for (const T& value : values) put(value);
    }
    template <class... T>
    void put(const std::variant<T...>& choice) {
        put_number(choice.index());
        std::visit([this](const auto& value) { this->put(value); }, choice);
    }
    template <class T>
    void put(const T& value) {
        if constexpr (std::is_class_v<T>) {
            const_cast<T&>(value).fields(*this);  // NOLINT(cppcoreguidelines-pro-type-const-cast)
        } else if constexpr (std::is_signed_v<T>) {
            put_number(std::rotl(static_cast<std::uint64_t>(value), 1) ^ (value < 0 ? ~std::uint64_t{1} : 0));
        } else {
            put_number(static_cast<std::uint64_t>(value));
        }
    }
};

/// After bytes that make no sense, it has `failed`, and gives only zeros.
class ByteReader {
public:
    /// `version` is that of the file, where it has one that tells how to read it. 0 is the newest.
    explicit ByteReader(std::string_view bytes, std::uint32_t version = 0)
        : rest_(bytes), version_(version) {}

    template <class... T>
    void operator()(T&... values) {
        (get(values), ...);
    }
    [[nodiscard]] std::uint32_t version() const { return version_; }
    [[nodiscard]] bool failed() const { return failed_; }
    [[nodiscard]] bool at_end() const { return rest_.empty(); }

private:
    std::uint64_t fail() {
        failed_ = true;
        rest_ = {};
        return 0;
    }
    std::uint64_t number(std::uint64_t most = ~std::uint64_t{0}) {
        std::uint64_t sum = 0;
        for (unsigned shift = 0; shift < 64 && !rest_.empty(); shift += 7) {
            const auto byte = static_cast<unsigned char>(rest_.front());
            rest_.remove_prefix(1);
            sum |= std::uint64_t{byte & 0x7FU} << shift;
            if (byte < 0x80) return sum <= most ? sum : fail();
        }
        return fail();
    }
    std::size_t count() {
        const std::uint64_t wanted = number();
        return wanted <= rest_.size() ? wanted : fail();
    }
    void get(std::string& text) {
        const std::size_t size = count();
        text = rest_.substr(0, size);
        rest_.remove_prefix(size);
    }
    void get(Blob& blob) { get(blob.own); }
    void get(double& value) { value = std::bit_cast<double>(number()); }
    void get(bool& flag) { flag = number(1) != 0; }
    void get(Type& type) { type = static_cast<Type>(number(type_names.size() - 1)); }
    void get(Agent& agent) { (*this)(agent.row, agent.generation); }
    void get(Symbol& symbol) { get(symbol.id); }
    void get(Value& value) {
        Type type{};
        Value::Bits bits{};
        get(type);
        for (std::uint32_t word = 0; word < words_in(type); ++word)
            bits[word] = static_cast<std::uint32_t>(number(type == Type::Bool ? 1 : ~0U));
        value = {type, bits};
    }
    void get(CollectionShape& shape) {
        (*this)(shape.key, shape.item);
        shape.capacity = static_cast<std::uint32_t>(number(max_capacity));
        shape.when_full = static_cast<WhenFull>(number(when_full_names.size() - 1));
    }
    template <class T>
    void get(std::optional<T>& value) {
        value.reset();
        if (number(1) != 0) get(value.emplace());
    }
    template <class T>
    void get(std::vector<T>& values) {
        values.clear();
        for (std::size_t left = count(); left > 0 && !failed_; --left) get(values.emplace_back());
    }
    template <class... T>
    void get(std::variant<T...>& choice) {
        std::uint64_t index = number(sizeof...(T) - 1);
        ((index-- == 0 ? get(choice.template emplace<T>()) : void()), ...);
    }
    template <class T>
    void get(T& value) {
        if constexpr (std::is_class_v<T>) {
            value.fields(*this);
        } else if constexpr (std::is_signed_v<T>) {
            const std::uint64_t bits = number();
            value = static_cast<T>((bits >> 1U) ^ (0 - (bits & 1U)));
        } else {
            value = static_cast<T>(number(~std::uint64_t{0} >> (64 - 8 * sizeof(T))));
        }
    }

    std::string_view rest_;
    std::uint32_t version_;
    bool failed_ = false;
};

template <class T>
std::string encode(const T& value) {
    ByteWriter writer;
    writer(value);
    return std::move(writer.bytes);
}

/// False unless the bytes are exactly one `T`.
template <class T>
[[nodiscard]] bool decode(std::string_view bytes, T& value, std::uint32_t version = 0) {
    ByteReader reader(bytes, version);
    reader(value);
    return !reader.failed() && reader.at_end();
}

}  // namespace formic::runtime
