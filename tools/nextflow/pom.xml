<?xml version="1.0" encoding="UTF-8"?>
<!-- Nextflow's own jars, for machines that cannot reach its website. See install.sh. -->
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <groupId>sweepflow</groupId>
  <artifactId>nextflow-jars</artifactId>
  <version>1</version>
  <packaging>pom</packaging>

  <dependencies>
    <dependency>
      <groupId>io.nextflow</groupId>
      <artifactId>nextflow</artifactId>
      <version>${nextflow.version}</version>
      <exclusions>
        <!-- Not published, and not needed to run a pipeline. -->
        <exclusion>
          <groupId>io.seqera</groupId>
          <artifactId>lib-trace</artifactId>
        </exclusion>
      </exclusions>
    </dependency>
  </dependencies>

  <dependencyManagement>
    <dependencies>
      <!-- The parser of 25.04.4 was not published, so that of 25.04.0 stands in. -->
      <dependency>
        <groupId>io.nextflow</groupId>
        <artifactId>nf-lang</artifactId>
        <version>25.04.0</version>
      </dependency>
    </dependencies>
  </dependencyManagement>
</project>
