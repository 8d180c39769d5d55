<?xml version="1.0"?>
<?xml-model href="http://download.ros.org/schema/package_format3.xsd" schematypens="http://www.w3.org/2001/XMLSchema"?>
<package format="3">
  <name>k2dnmf_ros</name>
  <version>0.1.0</version>
  <description>Onboard underwater target detector, trained from rosbags, using kernel two-dimensional NMF</description>
  <maintainer email="maintainers@users.noreply.k2dnmfros.example">k2dnmf_ros maintainers</maintainer>
  <license>Apache-2.0</license>

  <!-- The detector -->
  <exec_depend>cv_bridge</exec_depend>
  <exec_depend>diagnostic_msgs</exec_depend>
  <exec_depend>geometry_msgs</exec_depend>
  <!-- Without it, apt's numpy gets the reference BLAS, which is several times slower. -->
  <exec_depend>libopenblas-dev</exec_depend>
  <exec_depend>python3-numpy</exec_depend>
  <exec_depend>python3-opencv</exec_depend>
  <exec_depend>python3-pil</exec_depend>
  <exec_depend>rcl_interfaces</exec_depend>
  <exec_depend>rclpy</exec_depend>
  <exec_depend>sensor_msgs</exec_depend>
  <exec_depend>std_msgs</exec_depend>
  <exec_depend>vision_msgs</exec_depend>

  <!-- The launch files. The plot also needs rqt_plot, which has no place on a vehicle. -->
  <exec_depend>launch</exec_depend>
  <exec_depend>launch_ros</exec_depend>
  <exec_depend>python3-yaml</exec_depend>
  <exec_depend>ros2bag</exec_depend>
  <exec_depend>ros2launch</exec_depend>
  <exec_depend>rosbag2_compression_zstd</exec_depend>
  <exec_depend>rosbag2_storage_mcap</exec_depend>

  <!-- Labelling, training and reports. They also take pip: see docs/install.md. -->
  <exec_depend>python3-flask</exec_depend>
  <exec_depend>python3-jinja2</exec_depend>
  <exec_depend>python3-matplotlib</exec_depend>
  <exec_depend>python3-scipy</exec_depend>
  <exec_depend>python3-tqdm</exec_depend>

  <test_depend>python3-hypothesis</test_depend>
  <test_depend>python3-pytest</test_depend>

  <export>
    <build_type>ament_python</build_type>
  </export>
</package>
