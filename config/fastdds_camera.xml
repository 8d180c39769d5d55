<?xml version="1.0" encoding="UTF-8"?>
<!--
  For the CAMERA's process:  export FASTRTPS_DEFAULT_PROFILES_FILE=<this file>
  From Kilted on:            export FASTDDS_DEFAULT_PROFILES_FILE=<this file>

  The default shared-memory segment, 512 KB, is smaller than one frame, so a best-effort camera
  overwrites its frames before they are read. This one, 24 MiB, holds four of 1080p, and two such
  cameras fit in Docker's 64 MiB of /dev/shm. UDP stays on, so other machines still hear the
  camera: on Humble, even with ROS_LOCALHOST_ONLY=1.
-->
<profiles xmlns="http://www.eprosima.com/XMLSchemas/fastRTPS_Profiles">
  <transport_descriptors>
    <transport_descriptor>
      <transport_id>large_shared_memory</transport_id>
      <type>SHM</type>
      <segment_size>25165824</segment_size>
    </transport_descriptor>
    <transport_descriptor>
      <transport_id>udp</transport_id>
      <type>UDPv4</type>
    </transport_descriptor>
  </transport_descriptors>
  <participant profile_name="camera" is_default_profile="true">
    <rtps>
      <userTransports>
        <transport_id>large_shared_memory</transport_id>
        <transport_id>udp</transport_id>
      </userTransports>
      <useBuiltinTransports>false</useBuiltinTransports>
    </rtps>
  </participant>
</profiles>
