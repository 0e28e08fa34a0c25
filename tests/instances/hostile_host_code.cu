// Nothing in a host function can fail the build, even in one that launches a kernel template.
#include <algorithm>
#include <chrono>
#include <fstream>
#include <map>
#include <sstream>
#include <stdexcept>
#include <vector>
using namespace std;
using Clock = chrono::steady_clock;
template <int N> __global__ void mark(int count) {}

struct Failure : public runtime_error {
    using runtime_error::runtime_error;
    Failure() : runtime_error("failed") { mark<1><<<1, 1>>>(0); }
};

map<string, vector<pair<int, float>>> parse(istream& in, const string& name = "input"s) {
    map<string, vector<pair<int, float>>> result;
    for (string line; getline(in, line);) {
        if (auto at = line.find(':'); at != string::npos && line.size() > (at + 1)) mark<2><<<1, 1>>>(at);
        while (stringstream(line).good()) mark<3><<<1, 1>>>(line.size());
    }
    for (const auto& [key, values] : result) mark<4><<<values.size(), 1>>>(key[0]);
    auto start = Clock::now();
    switch (chrono::duration_cast<chrono::milliseconds>(Clock::now() - start).count()) {
    case numeric_limits<short>::max(): mark<5><<<1, 1>>>(0); break;
    default: throw Failure();
    }
    sort(result[name].begin(), result[name].end(), [](const pair<int, float>& a, const auto& b) {
        mark<6><<<1, 1>>>(a.first);
        return a < b;
    });
    return result;
}
