// The first interface of Boost.Process, which moved into a folder of its own in Boost 1.86.
#ifndef SCC_DRIVER_PROCESS_H
#define SCC_DRIVER_PROCESS_H

#include <boost/version.hpp>

#if BOOST_VERSION < 108600
#include <boost/process/args.hpp>
#include <boost/process/child.hpp>
#include <boost/process/detail/handler.hpp>
#include <boost/process/error.hpp>
#include <boost/process/exe.hpp>
namespace process = boost::process;
#else
#include <boost/process/v1/args.hpp>
#include <boost/process/v1/child.hpp>
#include <boost/process/v1/detail/handler.hpp>
#include <boost/process/v1/error.hpp>
#include <boost/process/v1/exe.hpp>
namespace process = boost::process::v1;
#endif

#endif
