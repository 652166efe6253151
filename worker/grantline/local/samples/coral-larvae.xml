<?xml version="1.0" encoding="UTF-8"?>
<article article-type="research-article">
  <front>
    <article-meta>
      <article-id pub-id-type="doi">10.5555/sample.4</article-id>
      <title-group><article-title>A made-up account of how coral larvae choose where to settle</article-title></title-group>
      <contrib-group>
        <contrib contrib-type="author"><name><surname>Example</surname><given-names>Mira</given-names></name></contrib>
        <contrib contrib-type="author"><name><surname>Sample</surname><given-names>Tomas</given-names></name></contrib>
        <contrib contrib-type="author"><name><surname>Placeholder</surname><given-names>Lena</given-names></name></contrib>
      </contrib-group>
      <abstract><p>This sample article, its authors and its awards are invented.</p></abstract>
    </article-meta>
  </front>
  <body>
    <sec><title>Results</title><p>Larvae settled sooner on tiles that had soaked for a month.</p></sec>
  </body>
  <back>
    <sec>
      <title>Funding</title>
      <p>This work was supported by the Australian Research Council (DP210109876 to M.E.) and by the National Science
        Foundation (OCE-2198765 to L.P.). T.S. holds a fellowship from the Ministry of Education (RF-2021-0458). The
        Gordon and Betty Moore Foundation funded the dive surveys. The funders had no say in the design of the study.</p>
    </sec>
    <ack>
      <title>Acknowledgments</title>
      <p>We thank the crew of the research vessel for their patience. Colonies were collected under permit G21/45102.1.</p>
    </ack>
    <sec>
      <title>Competing interests</title>
      <p>L.P. has received a grant from the Simons Foundation (award 987123) outside the submitted work.</p>
    </sec>
  </back>
</article>
