package io.zonestack.kube;

import static org.assertj.core.api.Assertions.assertThat;

import java.net.URI;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class NoProxyTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          *                         | api.corp      | true
          a, * ,b                   | 10.0.0.1      | true
          a, API.corp               | api.corp:6443 | true
          corp                      | api.corp      | true
          corp                      | notcorp       | false
          *.corp                    | api.corp      | true
          .corp                     | corp          | false
          api.corp:443              | api.corp      | true
          api.corp:443              | api.corp:6443 | false
          .svc,172.30.0.0/16        | 172.30.0.1    | true
          172.30.0.0/16             | 172.31.0.1    | false
          127.0.0.0/8               | localhost     | false
          0.1                       | 10.0.0.1      | false
          10.0.0.1:443              | 10.0.0.1      | true
          10.0.0.0/8,fd02::/112     | [fd02::1]     | true
          fd02:0::1                 | [fd02::1]     | true
          [fd02::1]:443             | [fd02::1]     | true
          ,,10.0.0.0/99,[x,a:b,x/1,a_b | 10.0.0.1   | false
          """)
  void entriesMeanWhatTheyDoInGo(String list, String host, boolean exempt) {
    assertThat(NoProxy.covers(list, URI.create("https://" + host))).isEqualTo(exempt);
  }
}
