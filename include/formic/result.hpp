// How Formic reports failure. No exception crosses the API.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <utility>
#include <vector>

namespace formic {

/// One problem, and its place if it has one.
struct Diagnostic {
    std::string text;           ///< What is wrong.
    std::string file{};         ///< Empty if the problem is in no file.
    std::uint32_t line = 0;     ///< From 1; 0 if unknown.
    std::uint32_t column = 0;   ///< From 1, in characters; 0 if unknown.
    std::string source_line{};  ///< The line that `line` refers to.
};

/// Why a call failed: one or more diagnostics. Cheap to copy.
class Error {
public:
    explicit Error(std::string text);
    explicit Error(std::vector<Diagnostic> diagnostics);

    /// Every diagnostic as `file:line:column: error: text`, with its source line and a caret.
    [[nodiscard]] const std::string& message() const;
    [[nodiscard]] std::span<const Diagnostic> diagnostics() const;

private:
    struct Details;
    std::shared_ptr<const Details> details_;
};

/// The outcome of a call that gives no value. True if it succeeded.
class Status {
public:
    Status() = default;
    Status(Error error) : error_(std::move(error)) {}

    explicit operator bool() const { return !error_.has_value(); }
    /// Aborts if the call succeeded.
    [[nodiscard]] const Error& error() const;
    /// Prints the message and aborts if the call failed.
    void operator*() const {
        if (error_) abort_with_message();
    }

private:
    [[noreturn]] void abort_with_message() const;
    std::optional<Error> error_;
};

/// A value or an error. True if it holds a value; `*` and `->` on an error print it and abort.
template <class T>
class [[nodiscard]] Result {
public:
    Result(T value) : value_(std::move(value)) {}
    Result(Error error) : status_(std::move(error)) {}

    explicit operator bool() const { return value_.has_value(); }
    [[nodiscard]] const Error& error() const { return status_.error(); }

    T& operator*() & { return *status_, *value_; }
    const T& operator*() const& { return *status_, *value_; }
    T operator*() && { return *status_, std::move(*value_); }
    T* operator->() { return &**this; }
    const T* operator->() const { return &**this; }

private:
    Status status_;
    std::optional<T> value_;
};

/// A reference or an error.
template <class T>
class [[nodiscard]] Result<T&> {
public:
    Result(T& value) : value_(&value) {}
    Result(Error error) : status_(std::move(error)) {}

    explicit operator bool() const { return value_ != nullptr; }
    [[nodiscard]] const Error& error() const { return status_.error(); }

    T& operator*() const { return *status_, *value_; }
    T* operator->() const { return &**this; }

private:
    Status status_;
    T* value_ = nullptr;
};

}  // namespace formic
