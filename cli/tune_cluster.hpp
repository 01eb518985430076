// The processes that `mpirun` has started, or else this one alone.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

namespace formic::cli {

class Cluster {
public:
    /// MPI is initialised only under its launcher.
    Cluster();
    Cluster(const Cluster&) = delete;
    Cluster& operator=(const Cluster&) = delete;
    ~Cluster();

    [[nodiscard]] std::size_t rank() const { return rank_; }
    [[nodiscard]] std::size_t size() const { return size_; }
    /// False if there are other processes, and this build has no MPI to reach them with.
    [[nodiscard]] bool connected() const { return size_ == 1 || initialised_; }
    /// This process's share of its machine.
    [[nodiscard]] std::uint32_t cores() const;

    // All processes must make these calls, in the same order.

    /// Gives everybody the bytes of rank 0.
    void broadcast(std::string& bytes) const;
    /// Gives rank 0 the bytes of each, by rank.
    [[nodiscard]] std::vector<std::string> gather(const std::string& bytes) const;

private:
    std::size_t rank_ = 0;
    std::size_t size_ = 1;
    bool initialised_ = false;
};

}  // namespace formic::cli
