#include "tune_cluster.hpp"

#include <sched.h>

#include <algorithm>
#include <cstdlib>
#include <exception>
#include <thread>

#ifdef FORMIC_HAS_MPI
#include <mpi.h>
#endif

#include "base/number_text.hpp"

namespace formic::cli {
namespace {

std::size_t from_launcher(const char* variable, std::size_t otherwise) {
    const char* text = std::getenv(variable);
    return text != nullptr ? number_from<std::size_t>(text).value_or(otherwise) : otherwise;
}

}  // namespace

std::uint32_t Cluster::cores() const {
    const std::size_t neighbours = size_ > 1 ? from_launcher("OMPI_COMM_WORLD_LOCAL_SIZE", 1) : 1;
    std::size_t share = std::thread::hardware_concurrency() / std::max<std::size_t>(neighbours, 1);
#ifdef CPU_COUNT
    if (cpu_set_t allowed; sched_getaffinity(0, sizeof allowed, &allowed) == 0)
        share = std::min<std::size_t>(share, CPU_COUNT(&allowed));
#endif
    return static_cast<std::uint32_t>(std::max<std::size_t>(share, 1));
}

Cluster::Cluster()
    : rank_(from_launcher("OMPI_COMM_WORLD_RANK", 0)), size_(from_launcher("OMPI_COMM_WORLD_SIZE", 1)) {
#ifdef FORMIC_HAS_MPI
    int granted = 0;
    initialised_ =
        size_ > 1 && MPI_Init_thread(nullptr, nullptr, MPI_THREAD_FUNNELED, &granted) == MPI_SUCCESS;
#endif
}

// Finalising waits for the others, who may be waiting for this one. Without it, the launcher ends them.
Cluster::~Cluster() {
#ifdef FORMIC_HAS_MPI
    if (initialised_ && std::uncaught_exceptions() == 0) MPI_Finalize();
#endif
}

void Cluster::broadcast([[maybe_unused]] std::string& bytes) const {
#ifdef FORMIC_HAS_MPI
    if (!initialised_) return;
    auto count = static_cast<int>(bytes.size());
    MPI_Bcast(&count, 1, MPI_INT, 0, MPI_COMM_WORLD);
    bytes.resize(static_cast<std::size_t>(count));
    MPI_Bcast(bytes.data(), count, MPI_BYTE, 0, MPI_COMM_WORLD);
#endif
}

std::vector<std::string> Cluster::gather(const std::string& bytes) const {
    std::vector all{bytes};
#ifdef FORMIC_HAS_MPI
    if (rank_ > 0) MPI_Send(bytes.data(), static_cast<int>(bytes.size()), MPI_BYTE, 0, 0, MPI_COMM_WORLD);
    for (int from = 1; rank_ == 0 && from < static_cast<int>(size_); ++from) {
        MPI_Status status;
        int count = 0;
        MPI_Probe(from, 0, MPI_COMM_WORLD, &status);
        MPI_Get_count(&status, MPI_BYTE, &count);
        std::string& received = all.emplace_back(static_cast<std::size_t>(count), '\0');
        MPI_Recv(received.data(), count, MPI_BYTE, from, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    }
#endif
    return all;
}

}  // namespace formic::cli
